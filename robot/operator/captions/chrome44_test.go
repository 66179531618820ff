package captions

import (
	"bytes"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"natter/tools/rig/toolbox"
)

func TestTheScriptIsES5(t *testing.T) {
	parses := func(script []byte) error {
		acorn := exec.Command(toolbox.Need(t, "page/node"), toolbox.Need(t, "page/acorn"), "--ecma5", "--silent")
		acorn.Stdin, acorn.Stderr = bytes.NewReader(script), t.Output()
		return acorn.Run()
	}
	script, _ := embedded.ReadFile("page/captions.js")
	if err := parses(script); err != nil {
		t.Error(err)
	}
	if parses(append(script, "let later;"...)) == nil {
		t.Error("the parser takes newer syntax")
	}
}

// A parser cannot know what a browser has. Before you add a name here, check that Chrome 44 has it, or ignores it harmlessly.
func TestThePageUsesOnlyWhatChrome44Has(t *testing.T) {
	for _, rule := range []struct{ file, pattern, known string }{
		{"captions.js", `[\w)\]]\.(\w+)\(`, "addEventListener appendChild cloneNode close forEach getElementById keys open parse querySelector removeChild send setAttribute test"},
		{"captions.js", `new (\w+)`, "EventSource XMLHttpRequest"},
		{"captions.css", `[{;]\s+([\w-]+): `, "background border border-radius bottom box-sizing clip color display fill font font-size height left line-height " +
			"margin margin-right max-width overflow overflow-x overflow-y padding padding-left padding-right position right stroke stroke-width text-align top " +
			"vertical-align white-space width word-wrap"},
		{"captions.css", `display: ([\w-]+)`, "block inline-block none"},
		{"captions.css", `([\w-]+)\(`, "rect"},
		{"captions.css", `[ (]\d[\d.]*([a-z]+)`, "em px rem vmin"},
		{"index.html", `<script([^>]*)`, `src="captions.js"`},
	} {
		content, _ := embedded.ReadFile("page/" + rule.file)
		uses := regexp.MustCompile(rule.pattern).FindAllStringSubmatch(string(content), -1)
		if len(uses) == 0 {
			t.Errorf("nothing in %s matches %s", rule.file, rule.pattern)
		}
		for _, use := range uses {
			if !slices.Contains(strings.Fields(rule.known), strings.TrimSpace(use[1])) {
				t.Errorf("%s uses %s", rule.file, use[1])
			}
		}
	}
}
