package ask

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"natter/robot/operator/control"
	"natter/tools/rig/expect"
)

func TestRoleListsChoosesAndGoesBack(t *testing.T) {
	dir := t.TempDir()
	expect.NoError(t, os.Mkdir(filepath.Join(dir, "roles"), 0o700))
	expect.NoError(t, os.WriteFile(filepath.Join(dir, "natter.toml"), []byte("[behaviors.Tai-Chi]"), 0o600))
	other := filepath.Join(dir, "other.toml")
	expect.NoError(t, os.WriteFile(other, []byte("[behaviors.stpo]"), 0o600))
	for name, content := range map[string]string{
		"guide": "buttons.actions = ['tai-chi']", "lesson": "volume = 200", "show": "buttons.actions = ['stpo']", "v1.2": "",
	} {
		expect.NoError(t, os.WriteFile(filepath.Join(dir, "roles", name+".toml"), []byte(content), 0o600))
	}
	for _, step := range [][2]string{
		{"", "No role is chosen"}, {"", "v1.2.toml is left out"}, {"Guide", "the role is guide"}, {"lesson", "0 to 100"},
		{"giude", `did you mean "guide"?`}, {"../guide", "plain name"}, {"none", "--none"}, {"--off", "the usage"},
		{"", "* guide\n  lesson (broken: "}, {"--none", "has no role"}, {"", "  guide\n"}, {"show", `"stpo" is not an action`},
		{"show --config " + other, "the role is show"}, {"--config=" + other, "* show\n"}, {"show --config", "needs a file"},
	} {
		var out strings.Builder
		err := role(&out, dir, strings.Fields(step[0]))
		if got := fmt.Sprint(out.String(), err); !strings.Contains(got, step[1]) {
			t.Errorf("%q gave %s", step[0], got)
		}
	}
}

func TestWakeTakesOnlyItsFlagsAndNoEmptyOne(t *testing.T) {
	wish, err := ParseWish([]string{"--role", "a", "--person=Zoé", "-language", "fr", "--tag", "ID=a=b", "--tag=age=7"})
	if err != nil || !reflect.DeepEqual(wish, control.Wish{Role: "a", Person: "Zoé", Language: "fr", Tags: control.Tags{"id": "a=b", "age": "7"}}) {
		t.Errorf("got %+v and %v", wish, err)
	}
	for _, args := range [][]string{{"guide"}, {"--role"}, {"--role", ""}, {"--voice", "a"}, {"--tag", "a"}, {"--tag", "a="}, {"--tag=a=1", "--tag=A=2"}} {
		if _, err := ParseWish(args); err == nil {
			t.Errorf("%q was taken", args)
		}
	}
}
