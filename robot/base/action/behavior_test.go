package action

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestAModelCanOnlyNameABehavior(t *testing.T) {
	able := Abilities{}
	able.Add(Behavior{Name: "bow", ID: "secret/behavior_1", Description: "Take a bow", Limit: time.Minute})
	if bow, err := able.Parse("bow", ""); err != nil || !bow.InPlace || !bow.Travels() || bow.Time() != time.Minute {
		t.Errorf("got %+v and %v", bow, err)
	}
	for name, arguments := range map[string]string{"bow": `{"id":"other/behavior_1"}`, "secret/behavior_1": "", "behavior": `{"name":"bow"}`} {
		if _, err := able.Parse(name, arguments); err == nil {
			t.Errorf("%s %s was taken", name, arguments)
		}
	}
	if _, err := able.Parse("bow", "twice"); err == nil || err.Error() != "bow takes no arguments" {
		t.Errorf("a stray word gave %v", err)
	}
	if offered := fmt.Sprint(able.Tools()); !strings.Contains(offered, "{BOW {} Take a bow}") || strings.Contains(offered, "secret") {
		t.Errorf("the model is offered %s", offered)
	}
}
