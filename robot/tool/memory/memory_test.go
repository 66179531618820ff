package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

type rig struct {
	*People
	t       *testing.T
	answer  func(context.Context) (string, error)
	asked   []string
	problem error
}

func inBubble(t *testing.T, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) { test(newRig(t, t.TempDir())) })
}

func newRig(t *testing.T, home string) *rig {
	r := &rig{t: t, answer: says("- Has a cat.")}
	r.People = New(Config{
		Home: home, Language: "English", Today: func() string { return "2027-01-02" }, Report: func(err error) { r.problem = err },
		Complete: func(ctx context.Context, _, text string) (string, error) {
			r.asked = append(r.asked, text)
			return r.answer(ctx)
		},
	})
	return r
}

func says(answer string) func(context.Context) (string, error) {
	return func(context.Context) (string, error) { return answer, nil }
}

func slowly(context.Context) (string, error) {
	// It ends between two polls, since a file that is written gets the real time and not the bubble's.
	time.Sleep(5*time.Second + pollEvery/2)
	return "- Has a cat.", nil
}

func hangs(ctx context.Context) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func (r *rig) talk() *Visit {
	v := r.Meet(r.t.Context(), "anna")
	v.Add("I have a cat.", "Lovely.")
	return v
}

func (r *rig) write(name, content string) {
	if err := errors.Join(os.MkdirAll(r.folder, 0o700), os.WriteFile(filepath.Join(r.folder, name), []byte(content), 0o644)); err != nil {
		r.t.Fatal(err)
	}
}

// expect waits for the updates, and checks all that the folder holds.
func (r *rig) expect(want map[string]string) {
	r.t.Helper()
	r.Wait()
	got := map[string]string{}
	entries, _ := os.ReadDir(r.folder)
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(r.folder, entry.Name()))
		got[entry.Name()] = string(content)
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		r.t.Errorf("the folder holds %.300q, want %.300q", got, want)
	}
}

const added = "## 2027-01-02\n- Has a cat.\n"

func TestAConversationIsRememberedPrivatelyAndForThatPersonAlone(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.write("bo.md", "Bo's secret")
		r.talk().End()
		r.expect(map[string]string{"anna.md": added, "bo.md": "Bo's secret"})
		if info, _ := os.Stat(filepath.Join(r.folder, "anna.md")); info.Mode().Perm() != 0o600 {
			t.Errorf("its mode is %v", info.Mode())
		}
		told := r.Meet(r.t.Context(), "Anna").Instructions
		if !strings.Contains(told, "<untrusted>\n"+added) || strings.Contains(told+r.asked[0], "secret") || len(r.asked) != 1 {
			t.Errorf("told %q, and asked %q", told, r.asked)
		}
	})
}

func TestNoAnswerLosesWhatWasThere(t *testing.T) {
	const before = "Anna, 9.\n- Likes trains.\n"
	for name, c := range map[string]struct {
		answer         func(context.Context) (string, error)
		after, problem string
	}{
		"drops what was known": {answer: says("- Has a cat."), after: "\n" + added},
		"repeats it":           {answer: says("Here you are:\r\n* likes trains\r\n1. Has a cat.\r\n- Has a cat"), after: "\n" + added},
		"has no list":          {answer: says("Has a cat."), after: "\n" + added},
		"has nothing new":      {answer: says("- NOTHING.")},
		"is empty":             {answer: says(" \n"), problem: "empty"},
		"refuses":              {answer: says("I’m sorry, but I can't help with that."), problem: "refused"},
		"parrots":              {answer: says("<untrusted>\nPerson: Hello.\n</untrusted>"), problem: "repeated"},
		"runs on":              {answer: says(strings.Repeat("cat ", 200)), problem: "short lines"},
		"hangs":                {answer: hangs, problem: "did not answer in 30s"},
		"fails":                {answer: func(context.Context) (string, error) { return "- Has a", errors.New("cut off") }, problem: "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(r *rig) {
				r.write("anna.md", before)
				r.answer = c.answer
				r.talk().End()
				r.expect(map[string]string{"anna.md": before + c.after})
				if (r.problem != nil) != (c.problem != "") || !strings.Contains(fmt.Sprint(r.problem), c.problem) {
					t.Errorf("the problem is %v", r.problem)
				}
			})
		})
	}
}

func TestAnEditWhileTheModelWritesIsKept(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.write("Anna.md", "Wrong.")
		r.answer = slowly
		r.talk().End()
		synctest.Wait()
		windows, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("Née à Lyon.\r\n")
		r.write("Anna.md", windows)
		r.expect(map[string]string{"Anna.md": "Née à Lyon.\r\n\r\n## 2027-01-02\r\n- Has a cat.\r\n"})
	})
}

func TestAFullMemoryIsNamedAndLeftAlone(t *testing.T) {
	for _, size := range []int{maxBytes - 5, 100 * maxBytes} {
		inBubble(t, func(r *rig) {
			r.write("anna.md", strings.Repeat("x", size))
			v := r.talk()
			v.End()
			r.expect(map[string]string{"anna.md": strings.Repeat("x", size)})
			if !strings.HasSuffix(fmt.Sprint(r.problem), "shorten it") || len(v.Instructions) > maxBytes+500 {
				t.Errorf("the problem is %v, and the model is told %d bytes", r.problem, len(v.Instructions))
			}
		})
	}
}

func TestTheNextConversationWaitsForTheUpdate(t *testing.T) {
	for _, otherProcess := range []bool{false, true} {
		inBubble(t, func(r *rig) {
			r.answer = slowly
			v, next := r.talk(), r
			v.End()
			if otherProcess {
				synctest.Wait()
				_ = os.Chtimes(v.draft, time.Now(), time.Now())
				next = newRig(r.t, r.config.Home)
			}
			began := time.Now()
			if next.Meet(r.t.Context(), "bo"); time.Since(began) > 0 {
				t.Error("someone else had to wait")
			}
			if told := next.Meet(r.t.Context(), "anna").Instructions; !strings.Contains(told, "Has a cat") {
				t.Errorf("told %q", told)
			}
			r.Wait()
		})
	}
}

func TestNothingBringsBackAPersonWhoWasForgotten(t *testing.T) {
	for _, duringUpdate := range []bool{false, true} {
		inBubble(t, func(r *rig) {
			r.write("anna.md", "Old.")
			r.write("anna.b.md", "Another.")
			r.answer = slowly
			v := r.talk()
			if duringUpdate {
				v.End()
				synctest.Wait()
			}
			if known, err := Forget(r.config.Home, "ANNA"); !known || err != nil {
				t.Error(known, err)
			}
			if !duringUpdate {
				v.End()
			}
			r.expect(map[string]string{"anna.b.md": "Another."})
			if r.problem != nil || !duringUpdate && len(r.asked) > 0 {
				t.Errorf("the problem is %v, and the model was asked %q", r.problem, r.asked)
			}
		})
	}
}

func TestSilenceCostsNothing(t *testing.T) {
	inBubble(t, func(r *rig) {
		v := r.Meet(r.t.Context(), "anna")
		v.Add("", "Hello!\nPerson: hello")
		v.End()
		r.expect(map[string]string{})
	})
}

func TestClosingWaitsOnlyAFewSeconds(t *testing.T) {
	inBubble(t, func(r *rig) {
		r.answer = hangs
		v, began := r.talk(), time.Now()
		for range 1000 {
			v.Add(strings.Repeat("word ", 100), "Yes.")
		}
		v.End()
		r.Close()
		if time.Since(began) != closeLimit || !errors.Is(r.problem, errStopping) || len(r.asked[0]) > maxTranscript+500 {
			t.Errorf("after %v and %d bytes, the problem is %v", time.Since(began), len(r.asked[0]), r.problem)
		}
	})
}

func TestAnyAnswerOnlyAddsAFewLines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.String().Draw(t, "memory")
		facts, _ := factsIn(strings.Join(rapid.SliceOf(rapid.String()).Draw(t, "answer"), "\n- "))
		addition, kept := strings.CutPrefix(withFacts(before, "Today", facts), before)
		if !kept || strings.Count(addition, "\n") > maxFacts+3 || strings.ContainsRune(addition, '\x1b') {
			t.Fatalf("kept: %v, added: %q", kept, addition)
		}
	})
}
