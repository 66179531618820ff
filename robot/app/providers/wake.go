package providers

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"natter/robot/app/config"
	"natter/robot/app/drivers"
	"natter/robot/app/loop"
	"natter/robot/ears/wake"
	"natter/robot/host/home"
	"natter/robot/model"
	"natter/robot/model/service"
	"natter/robot/text"
)

// Wake is the wake phrase and its transcriber, or else the wake word. What is not set is nil.
type Wake struct {
	Word *wake.Model
	*loop.Wake
	// Stage says where nearby speech goes.
	Stage service.Stage
	// ownKeyFaults is nil if the transcriber has the conversation's key, whose faults are listed already.
	ownKeyFaults func() []error
}

// NewWake makes no request.
func NewWake(c *config.Config, clock model.Clock) (Wake, error) {
	phrase, set := text.ParseWakePhrase(c.Wake.Phrase)
	switch {
	case set && c.Wake.Word != "":
		return Wake{}, errors.New("`wake.word` keeps nearby speech on the robot, but `wake.phrase` would send all of it away: remove one of the two")
	case c.Wake.Word != "":
		word, err := loadWakeWord(home.Path(c.Home, c.Wake.Word))
		return Wake{Word: word}, err
	case !set:
		return Wake{}, nil
	}
	own, table := c.Wake.Stage, service.Wake
	if own.Provider == "" && own.BaseURL == "" {
		own, table = c.Transcription, ""
		own.Model, own.KeyEnv = cmp.Or(c.Wake.Model, own.Model), cmp.Or(c.Wake.KeyEnv, own.KeyEnv)
	}
	stage, able := transcriber(c, own, table)
	if !able {
		return Wake{}, fmt.Errorf("%s cannot transcribe speech without answering it, as a wake phrase needs: "+
			"set `wake.provider` to %s, or `wake.base_url` to a local transcriber", c.Provider, drivers.Providers.Transcribers())
	}
	settings := serviceConfig(c, table, clock)
	// A cascade must have a chat stage, though this one's is never called.
	settings.Transcription, settings.Chat, settings.Speech = stage, stage, service.Stage{}
	settings.Chat.Model = service.ServersOwn
	hearer, err := drivers.Providers.Named(stage.Provider).New(settings)
	if err != nil {
		return Wake{}, fmt.Errorf("for the wake phrase, whose settings are under [wake]: %w", err)
	}
	w := Wake{Wake: &loop.Wake{Phrase: phrase, Transcriber: hearer.Provider}, Stage: hearer.Transcription}
	if table == service.Wake || c.Wake.KeyEnv != "" {
		w.ownKeyFaults = hearer.KeyFaults
	}
	return w, nil
}

// transcriber resolves a stage that only transcribes. A realtime provider leaves that to its twin, if it has one.
func transcriber(c *config.Config, own service.Stage, table service.Table) (stage service.Stage, able bool) {
	stage = resolve(c, own, table)
	s := drivers.Providers.Named(stage.Provider)
	if s.IsCascade() {
		return stage, true
	}
	if s.Twin == "" {
		return service.Stage{}, false
	}
	stage.Provider = s.Twin
	return stage, true
}

// KeyProblem reports a missing key. Otherwise nothing would show it before someone had called in vain.
func (w Wake) KeyProblem() error {
	if w.ownKeyFaults == nil {
		return nil
	}
	if fault := cmp.Or(w.ownKeyFaults()...); fault != nil {
		return fmt.Errorf("the wake phrase cannot be heard: %w", fault)
	}
	return nil
}

// loadWakeWord helps someone who wrote the word itself, or its file's name loosely.
func loadWakeWord(path string) (*wake.Model, error) {
	word, err := wake.Load(path)
	if _, absent := os.Stat(path); !errors.Is(absent, fs.ErrNotExist) {
		return word, err
	}
	loosely := func(name string) string {
		return strings.NewReplacer(".json", "", ".txt", "", " ", "", "_", "", "-", "").Replace(strings.ToLower(name))
	}
	beside, _ := os.ReadDir(filepath.Dir(path))
	for _, file := range beside {
		if name := file.Name(); strings.Contains(strings.ToLower(name), ".json") && name != filepath.Base(path) && loosely(name) == loosely(filepath.Base(path)) {
			return nil, fmt.Errorf("cannot use the wake word %q: there is no such file. Did you mean %q?", path, name)
		}
	}
	if filepath.Ext(path) == "" {
		err = fmt.Errorf("%w. For words that have no model there is `wake.phrase`, which sends all nearby speech for transcription", err)
	}
	return nil, err
}
