package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"natter/robot/app/config"
	"natter/robot/command/supervise"
	"natter/robot/host/health"
	"natter/robot/operator/control"
)

const refusedKey = "gsk_refused_0123456789"

// TestMain also plays the natter that is installed: a real supervisor and socket, with no body.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "natter" {
		m.Run()
	} else if err := playNatter(os.Getenv("NATTER_HOME")); err != nil {
		fmt.Fprintln(os.Stderr, "natter:", err)
		os.Exit(2)
	}
}

func playNatter(home string) error {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	switch strings.Join(os.Args[1:], " ") {
	case "supervise":
		return supervise.Detach(os.Args[0], "supervise", "--foreground")
	case "supervise --foreground":
		return supervise.Run(ctx, supervise.Config{Home: home, Command: []string{os.Args[0], "run"}, Probe: func(context.Context) error { return nil }})
	}
	settings, err := config.Load(nil, os.Getenv)
	if err == nil && os.Args[len(os.Args)-1] == "--try-key" && settings.Env.Get("GROQ_API_KEY") == refusedKey {
		return errors.New("the key was refused")
	}
	if err == nil && settings.Wake.Word != "" {
		_, err = os.Stat(filepath.Join(home, settings.Wake.Word))
	}
	if err != nil || os.Args[1] != "run" {
		return err
	}
	server, err := control.Listen(home, bodiless{settings: settings}, new(control.Feed))
	if err != nil {
		return err
	}
	defer server.Close()
	<-ctx.Done()
	return nil
}

// bodiless gives its greeting as a problem, and its key as its provider.
type bodiless struct {
	control.Robot
	settings *config.Config
}

func (b bodiless) Status(context.Context) (control.Status, error) {
	status := control.Status{PID: os.Getpid(), Body: "none", Provider: b.settings.Env.Get("GROQ_API_KEY")}
	if b.settings.Greeting != "" {
		status.Problems = []health.Problem{{Text: b.settings.Greeting, Blocking: true}}
	}
	return status, nil
}

type scene struct {
	*testing.T
	Machine
	shown *strings.Builder
}

// newScene has a machine of its own, where no systemd runs.
// Scenes take turns: a program cannot be run while a child that another forked still has it open for writing.
func newScene(t *testing.T, home string, files map[string]string) *scene {
	root := t.TempDir()
	s := &scene{T: t, shown: new(strings.Builder)}
	s.Machine = Machine{
		Places: Places{Home: filepath.Join(root, home), UserHome: root}, Self: "/proc/self/exe", Root: root,
		Environment: []string{"GORACE=atexit_sleep_ms=0"}, Out: s.shown,
	}
	for name, text := range files {
		s.must(write(filepath.Join(root, name), text, 0o600))
	}
	t.Cleanup(func() { s.must(supervise.Stop(context.Background(), s.Home)) })
	return s
}

func (s *scene) must(errs ...error) {
	s.Helper()
	if err := errors.Join(errs...); err != nil {
		s.Fatalf("%v\n%s", err, s.shown)
	}
}

func (s *scene) install(answers string) error {
	s.In = strings.NewReader(answers)
	return s.Install(s.Context())
}

func (s *scene) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.Root, name))
	return string(text)
}

func (s *scene) status() *control.Status {
	s.Helper()
	reply, err := control.Ask(s.Context(), s.Home, control.Request{Verb: "status"})
	s.must(err)
	return reply.Status
}

func (s *scene) wantIn(text any, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(text), part) {
			s.Errorf("%q is not in:\n%v", part, text)
		}
	}
}
