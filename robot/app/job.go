package app

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"natter/robot/app/config"
	"natter/robot/app/loop"
	"natter/robot/app/providers"
	"natter/robot/dialog/turn"
	"natter/robot/host/home"
	"natter/robot/operator/control"
)

// job makes a conversation's job from its settings. It runs off the loop, one call at a time, so it may read a file.
// It runs before each conversation and every two seconds besides, so it must be cheap and start nothing twice.
func (r Robot) job(c config.Conversation, person string) loop.Job {
	tuning := r.Settings.Tuning(c)
	return loop.Job{
		Role: c.Role, Person: person, Persona: c.Persona, Endpoint: c.Endpoint, Tuning: tuning,
		OfferedTools: c.OfferedTools, Buttons: control.Buttons{Lines: c.ButtonLines, Actions: c.ButtonActions},
		Turn: turn.Config{
			Language: c.Language, OtherLanguages: c.OtherLanguages(), Greeting: c.Greeting, Limits: r.Settings.Limits,
			StaysAfterGoodbye: !c.EndOnGoodbye, Nudge: c.Nudge, Rate: c.Rate, Muted: tuning.Muted(), Written: r.Settings.Typed(),
			Early: r.Settings.EarlyStart, ShortFirstLine: true,
			// A model with a voice of its own would say the judge's mark aloud.
			Judge: !r.Settings.UsesRealtime(),
		},
		Recorded: map[string]string{"role": c.Role, "persona": c.Persona, "voice": cmp.Or(c.Voice, r.provider.Members[0].Voice)},
	}
}

// readJob fails only for a wish that cannot be met.
func (r Robot) readJob(wish control.Wish) (job loop.Job, err error) {
	if wish.Person != "" {
		wish.Person, err = home.Name(wish.Person)
		if err != nil {
			return job, err
		}
	}
	tags, err := wish.Tags.Checked()
	if err != nil {
		return job, err
	}
	reader := r.Settings.Reader()
	settings, err := reader.Read(wish.Role, wish.Language)
	if err != nil {
		return job, err
	}
	job = r.job(settings, wish.Person)
	job.Tags = tags
	r.notes.Keep(reader.NoteFolders())
	r.giveNotes(&job, settings.Knowledge)
	problems := reader.Problems()
	job.Options, err = providers.Options(r.Settings, settings)
	if err != nil {
		problems = append(problems, err)
	}
	job.Problem = inOneLine(problems)
	return job, nil
}

// usualJob is that of a conversation with nothing wished for.
func (r Robot) usualJob() loop.Job {
	job, _ := r.readJob(control.Wish{})
	return job
}

// inOneLine joins the first few problems, since the status has one line for them all.
func inOneLine(problems []error) error {
	const most = 4
	if len(problems) > most {
		problems = append(problems[:most:most], fmt.Errorf("see `natter doctor` for %d more", len(problems)-most))
	}
	if len(problems) == 0 {
		return nil
	}
	return errors.New(strings.ReplaceAll(errors.Join(problems...).Error(), "\n", ". Also, "))
}
