package proto

// The size of the picture that pixels frames carry.
const (
	PictureWidth  = 640
	PictureHeight = 480
)

// OrderBehavior is the name of an Act whose choice is one of Hello's behaviours. Able lists those that are installed
// under the same name.
const OrderBehavior = "behavior"

// Behavior is one of the owner's that the bridge may run.
type Behavior struct {
	ID   string `json:"id"`
	Legs bool   `json:"legs"`
	Name string `json:"name"`
}

// Act asks for an action. Seconds is a drive's lease.
type Act struct {
	Angular float64 `json:"angular"`
	Choice  string  `json:"choice"`
	ID      int     `json:"id"`
	Linear  float64 `json:"linear"`
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// Renew counts the lease afresh.
type Renew struct {
	ID      int     `json:"id"`
	Seconds float64 `json:"seconds"`
}

// Halt ends the Act with that ID.
type Halt struct {
	ID int `json:"id"`
}

// Able lists the actions that the robot has and is allowed, each with its choices.
type Able struct {
	Abilities map[string][]string `json:"abilities"`
	// Hindrance is why the robot does not gesture while it talks, if it should.
	Hindrance string `json:"hindrance"`
	Model     string `json:"model"`
}

// Acted answers an Act or a Renew. If Busy, nothing has moved, and the Act may be sent again. A Renew's
// answer has a Text only once a behaviour has finished.
type Acted struct {
	Busy  bool   `json:"busy"`
	Error string `json:"error"`
	ID    int    `json:"id"`
	Text  string `json:"text"`
}

// Face says how many seconds ago a person began and ended speaking. The zero value says that there is nobody to face.
type Face struct {
	Began float64 `json:"began"`
	Ended float64 `json:"ended"`
}

// Turning says that the neck's motor is about to run for so long.
type Turning struct {
	Seconds float64 `json:"seconds"`
}

// Type is TypeTurning.
func (Turning) Type() Type { return TypeTurning }

// Type is TypeFace.
func (Face) Type() Type { return TypeFace }

// Type is TypeAct.
func (Act) Type() Type { return TypeAct }

// Type is TypeRenew.
func (Renew) Type() Type { return TypeRenew }

// Type is TypeHalt.
func (Halt) Type() Type { return TypeHalt }

// Type is TypeAble.
func (Able) Type() Type { return TypeAble }

// Type is TypeActed.
func (Acted) Type() Type { return TypeActed }
