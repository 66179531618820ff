package action

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"natter/proto"
	"natter/robot/model"
)

const (
	maxArgumentBytes = 4 << 10
	maxSteps         = 20
)

const wheelsHint = ". Walking needs natter's --allow legs, and wheels that cannot stop by themselves --allow unguarded-wheels"

// allowHints are for the actions that hardware may have, but keep back until they are allowed.
var allowHints = map[string]string{
	proto.ActionDrive:   wheelsHint,
	proto.ActionRoute:   wheelsHint,
	proto.ActionPosture: ". On a NAO or Pepper, postures need natter's --allow legs",
	proto.ActionSee:     ". A camera needs natter's --allow camera",
}

// Parse checks a request against the table, and against what the hardware can do. Its arguments are a
// JSON object. The error is worded for the model.
func (a Abilities) Parse(name, arguments string) (Action, error) {
	row, found := find(a.Offered(), name)
	if !found && !a.hasOtherTool(name) {
		return Action{}, fmt.Errorf("this robot has no action %.40q: %s", name, list(a.Names(), allowHints[name]))
	}
	if len(arguments) > maxArgumentBytes {
		return Action{}, fmt.Errorf("the arguments are over %d bytes", maxArgumentBytes)
	}
	arguments = cmp.Or(strings.TrimSpace(arguments), "{}")
	values, err := decode(arguments)
	if err != nil && found && len(row.Arguments) == 0 {
		return Action{}, usage(row)
	} else if err != nil {
		return Action{}, err
	}
	if _, isObject := values.(object); !found && isObject {
		return Action{Name: name, Text: arguments}, nil
	}
	action := Action{Name: name}
	if err := action.take(row, values); err != nil {
		return Action{}, err
	}
	if b, is := a.Behavior(name); is {
		return b.action(), nil
	}
	action.Steps = append(action.Steps, a.byWheels(action)...)
	return action, nil
}

// Check reports what would be wrong with a call on a robot that had every action of the table.
func Check(call model.ToolCall) error {
	all := Abilities{}
	for _, row := range proto.Actions {
		all[row.Name] = nil
		if len(row.Arguments) > 0 {
			all[row.Name] = row.Arguments[0].Choices
		}
	}
	if _, known := all[call.Name]; !known {
		return fmt.Errorf("%.40q is not an action: use one of %s", call.Name, strings.Join(all.Names(), ", "))
	}
	_, err := all.Parse(call.Name, call.Arguments)
	return err
}

// hasOtherTool reports whether a name is that of a tool outside the table, which checks its own arguments.
func (a Abilities) hasOtherTool(name string) bool {
	_, has := a[name]
	_, inTable := find(proto.Actions, name)
	return has && !inTable
}

func find(rows []proto.Action, name string) (proto.Action, bool) {
	if at := slices.IndexFunc(rows, func(row proto.Action) bool { return row.Name == name }); at >= 0 {
		return rows[at], true
	}
	return proto.Action{}, false
}

func list(names []string, cure string) string {
	if len(names) == 0 {
		return "nothing that moves is connected"
	}
	return "it has " + strings.Join(names, ", ") + cure
}

func (a *Action) take(row proto.Action, object any) error {
	object = unquote(object)
	values, isObject := object.(map[string]any)
	// Some models give null for no arguments.
	if !isObject && object != nil {
		return fmt.Errorf("the arguments of %s must be an object", row.Name)
	}
	var numbers []float64
	for _, argument := range row.Arguments {
		value := values[argument.Name]
		delete(values, argument.Name)
		// Models often put numbers and lists in quotes, and leave the quotes off a text such as 42.
		text, fits := asText(value), false
		switch argument.Kind {
		case proto.Number:
			number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			numbers = append(numbers, number)
			fits = err == nil && number >= argument.Least && number <= argument.Most
		case proto.Switch:
			on, err := strconv.ParseBool(strings.TrimSpace(text))
			_, isNumber := value.(float64)
			a.On, fits = on, err == nil && !isNumber
		case proto.Choice:
			a.Choice, fits = text, slices.Contains(argument.Choices, text)
		case proto.Words:
			a.Text, fits = text, text != "" && utf8.RuneCountInString(text) <= int(argument.Most)
		case proto.Drives:
			drives, _ := unquote(value).([]any)
			if len(drives) == 0 || len(drives) > maxSteps {
				break
			}
			for _, drive := range drives {
				if err := a.take(driveRow(), drive); err != nil {
					return err
				}
			}
			fits = a.Time() <= seconds(argument.Most)
		}
		if !fits {
			return fmt.Errorf("%s must be %s", argument.Name, describe(argument))
		}
	}
	for _, extra := range slices.Sorted(maps.Keys(values)) {
		return fmt.Errorf("%s has no argument %.40q", row.Name, extra)
	}
	if row.Name == proto.ActionDrive {
		a.Steps = append(a.Steps, Step{Speed{numbers[0], numbers[1]}, seconds(numbers[2])})
	}
	return nil
}

func driveRow() proto.Action {
	row, _ := find(proto.Actions, proto.ActionDrive)
	return row
}

func seconds(count float64) time.Duration {
	return time.Duration(count * float64(time.Second)).Round(time.Millisecond)
}

func describe(argument proto.Argument) string {
	switch argument.Kind {
	case proto.Number:
		return fmt.Sprintf("a number from %v to %v", argument.Least, argument.Most)
	case proto.Choice:
		return "one of " + strings.Join(argument.Choices, ", ")
	case proto.Switch:
		return "true or false"
	case proto.Words:
		return fmt.Sprintf("text of 1 to %v characters", argument.Most)
	}
	return fmt.Sprintf("a list of 1 to %d drives, at most %v seconds in all", maxSteps, argument.Most)
}
