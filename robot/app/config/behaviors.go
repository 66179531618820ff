package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"natter/proto"
	"natter/robot/base/action"
	"natter/robot/host/setting"
	"natter/robot/model/labels"
	"natter/robot/tool"
	"natter/robot/tool/kit"
)

// behaviorsKey stands for every key of every [behaviors.NAME], which readBehaviors reads.
const behaviorsKey = "behaviors.NAME"

// Each turn pays for every description.
const maxBehaviors, maxBehaviorID = 40, 255

// readBehaviors takes the text of a file that is valid TOML, once its tools have been read.
func (c *Config) readBehaviors(text string) error {
	return eachTable(text, "behaviors", func(name string, value any) (string, error) {
		b, key, err := readBehavior(name, value)
		switch {
		case err != nil:
			return key, err
		case len(c.Behaviors) == maxBehaviors:
			return "", fmt.Errorf("there are over %d behaviours: remove some", maxBehaviors)
		case slices.Contains(c.BehaviorNames(), b.Name):
			return "", errors.New("another behaviour has that name, but for its capitals or dashes: rename one")
		case slices.ContainsFunc(c.commands, func(other filedCommand) bool { return tool.Fold(other.Name) == b.Name }):
			return "", errors.New("one of your tools has that name too: rename one")
		}
		c.Behaviors = append(c.Behaviors, b)
		return "", nil
	})
}

// readBehavior returns the key at fault with its error.
func readBehavior(name string, value any) (b action.Behavior, key string, err error) {
	b = action.Behavior{Name: tool.Fold(name), Limit: action.UsualBehaviorLimit, Legs: true}
	table, isTable := value.(map[string]any)
	switch label := strings.ToUpper(b.Name); {
	case !isTable:
		return b, "", errors.New("there is no table: give each behaviour a heading such as [behaviors.dance], with an id and a description")
	case tool.Name(name) != name:
		return b, "", notAName(name)
	case kit.Reserved(name) || proto.Labels[label] != "" || labels.MeansIdle(label):
		return b, "", errors.New("the name is that of one of natter's own actions or tools: choose another")
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if err := setBehavior(&b, strings.ToLower(key), table[key]); err != nil {
			return b, key, fmt.Errorf("%.40s %w", key, err)
		}
	}
	if b.ID == "" || b.Description == "" {
		return b, "", errors.New(`a behaviour needs both id = "my-dance/behavior_1" and description = "what it does"`)
	}
	return b, "", nil
}

func setBehavior(b *action.Behavior, key string, value any) error {
	switch text, isText := value.(string); key {
	case "id":
		b.ID = asTyped(text)
		if !isText || len(b.ID) > maxBehaviorID || strings.ContainsFunc(b.ID, unicode.IsControl) {
			return errors.New("must be a text such as \"my-dance/behavior_1\": `natter doctor` lists those that are installed")
		}
	case "description":
		b.Description = strings.Join(strings.Fields(text), " ")
		if !isText || len(b.Description) > tool.MaxDescription {
			return fmt.Errorf("must be a text of at most %d bytes", tool.MaxDescription)
		}
	case "seconds":
		return setting.Span(&b.Limit, time.Second, 1, int(action.LongestBehaviorLimit.Seconds()))(fmt.Sprint(value))
	case "legs":
		return setting.Toggle(&b.Legs)(fmt.Sprint(value))
	default:
		return notASettingOf("a behaviour", key, "id", "description", "seconds", "legs")
	}
	return nil
}

// BehaviorNames returns those that natter started with.
func (c *Config) BehaviorNames() (names []string) {
	for _, b := range c.Behaviors {
		names = append(names, b.Name)
	}
	return names
}

// FiledBehaviorNames is for a command that loads no settings. Mistakes in their file are left for the doctor to report.
func FiledBehaviorNames(path string) (names []string) {
	text, _ := readPlainFile(path)
	if _, err := readTOML(lineEnds.Replace(text)); err != nil {
		return nil
	}
	_ = eachTable(text, "behaviors", func(name string, _ any) (string, error) {
		names = append(names, tool.Fold(name))
		return "", nil
	})
	return names
}

// checkBehaviorsBody lets `natter chat` by, since that uses no body.
func (c *Config) checkBehaviorsBody() error {
	if body := c.BodyDriver(); len(c.Behaviors) > 0 && !body.Behaviors && !c.Typed() {
		return fmt.Errorf("[behaviors.%s] is a Choregraphe behaviour, which only a NAO or Pepper can run, but the body is %s: "+
			"remove that table, or set `body` to nao", c.Behaviors[0].Name, body.Name)
	}
	return nil
}
