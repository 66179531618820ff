package install

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"natter/robot/app/config"
	"natter/robot/command/supervise"
	"natter/robot/host/logs"
	"natter/robot/host/store"
)

const (
	checkLimit     = time.Minute
	stagingPattern = ".natter-install-*"
)

// Machine is where natter is installed, and who is asking.
type Machine struct {
	Places
	// NAOqi says that this is a NAO or a Pepper.
	NAOqi bool
	// Self is the binary to install.
	Self string
	// Root is where /dev, /run and /var are.
	Root string
	// Environment is the user's, as NAME=value.
	Environment []string
	In          io.Reader
	Out         io.Writer
}

// Install asks its questions, has natter start at boot, and starts it now. Nothing is changed or stopped
// until the new binary has accepted the new settings.
func (m Machine) Install(ctx context.Context) error {
	if err := m.checkPlaces(); err != nil {
		return err
	}
	answers, err := m.interview(ctx)
	if err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	staging, err := m.stage(ctx, answers)
	defer os.RemoveAll(staging)
	if err != nil {
		return fmt.Errorf("%w\nNothing was changed", err)
	}
	if err := m.save(answers); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(m.Binary()), 0o700); err != nil {
		return cannotWrite(m.Binary(), err)
	}
	if err := store.Move(filepath.Join(staging, "natter"), m.Binary()); err != nil {
		return cannotWrite(m.Binary(), err)
	}
	if err := m.addAutostart(); err != nil {
		return err
	}
	m.say("Settings: %s\nLog:      tail -f %s", filepath.Join(m.Home, "natter.toml"), shellWord(m.log()))
	m.addToPath()
	return m.relaunch(ctx, true)
}

// save leaves a file alone if it says the same, in whatever encoding.
func (m Machine) save(answers *interview) error {
	settings, env := filepath.Join(m.Home, "natter.toml"), filepath.Join(m.Home, "env")
	if old, _ := readSettings(settings); answers.settings != old {
		if err := write(settings, answers.settings, 0o600); err != nil {
			return err
		}
	}
	if old, _ := readSettings(env); answers.env != old {
		return replace(env, strings.NewReader(answers.env), 0o600)
	}
	return nil
}

func (m Machine) checkPlaces() error {
	switch {
	case m.NAOqi && !exists(filepath.Join(m.UserHome, "naoqi")):
		return fmt.Errorf("NAOqi has no folder in %s: log in as nao, and run this without su or sudo", m.UserHome)
	case m.getenv("SUDO_USER") != "" && os.Geteuid() == 0:
		return errors.New("natter installs for one user, and needs no root: run this without sudo")
	case strings.ContainsFunc(m.Home, unicode.IsControl):
		return fmt.Errorf("%q has a control character: set NATTER_HOME to a plainer path", m.Home)
	case m.NAOqi && shellWord(m.Home) != m.Home:
		return fmt.Errorf("NAOqi may misread the path %q: set NATTER_HOME to one of letters, digits and . _ - /", m.Home)
	}
	return nil
}

func (m Machine) interview(ctx context.Context) (*interview, error) {
	i := &interview{naoqi: m.NAOqi, dialogue: newDialogue(m.In, m.Out), getenv: m.getenv}
	var err, envErr error
	i.old, err = config.Load(nil, supervise.InHome(m.Home))
	if err != nil {
		return nil, err
	}
	i.settings, err = readSettings(filepath.Join(m.Home, "natter.toml"))
	i.env, envErr = readSettings(filepath.Join(m.Home, "env"))
	if err := errors.Join(err, envErr); err != nil {
		return nil, err
	}
	i.settings = cmp.Or(i.settings, firstSettings)
	if err := i.askProvider(ctx); err != nil {
		return nil, err
	}
	i.saveNetwork()
	if err := i.askAllowed(ctx); err != nil || m.NAOqi {
		return i, err
	}
	return i, i.askButton(ctx, m.Root)
}

// stage makes a home with the new binary and settings, and tries one on the other. The caller removes it.
func (m Machine) stage(ctx context.Context, answers *interview) (staging string, err error) {
	err = os.MkdirAll(m.Home, 0o700)
	if err == nil {
		staging, err = os.MkdirTemp(m.Home, stagingPattern)
	}
	if err != nil {
		return "", cannotWrite(m.Home, err)
	}
	self, err := os.Open(m.Self)
	if err != nil {
		return staging, err
	}
	defer self.Close()
	binary := filepath.Join(staging, "natter")
	if err := cmp.Or(replace(binary, self, 0o755), write(filepath.Join(staging, "natter.toml"), answers.settings, 0o600),
		write(filepath.Join(staging, "env"), answers.env, 0o600)); err != nil {
		return staging, err
	}
	// The settings may name other files of the home, such as a wake word's. A name that is taken keeps its new file.
	others, _ := os.ReadDir(m.Home)
	for _, other := range others {
		_ = os.Symlink(filepath.Join("..", other.Name()), filepath.Join(staging, other.Name()))
	}
	m.say("")
	return staging, m.check(ctx, binary, staging, "--check")
}

// check has a binary try a home's settings, or its key, as they will be at boot.
func (m Machine) check(ctx context.Context, binary, home, flag string) error {
	ctx, cancel := context.WithTimeout(ctx, checkLimit)
	defer cancel()
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, binary, "supervise", flag)
	command.Dir, command.Env, command.Stdout, command.Stderr = m.Home, m.bootEnvironment(home), m.Out, &complaint
	err := command.Run()
	if cause, explained := strings.CutPrefix(strings.TrimSpace(complaint.String()), "natter: "); err != nil && explained {
		return errors.New(strings.ReplaceAll(cause, home, m.Home))
	} else if err != nil {
		return fmt.Errorf("natter does not run from %s (%w): copy it again, or set NATTER_HOME to a folder where programs may run", m.Home, err)
	}
	return nil
}

// bootEnvironment leaves out the keys, settings and proxy of this shell, which natter will not have after a reboot.
func (m Machine) bootEnvironment(home string) []string {
	return append(slices.DeleteFunc(slices.Clone(m.Environment), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasSuffix(name, "_KEY") || strings.HasPrefix(name, "VOICE_") || strings.HasPrefix(name, "AWS_") ||
			name == "SSL_CERT_DIR" || slices.Contains(config.NetworkVariables, strings.ToUpper(name))
	}), "NATTER_HOME="+home)
}

func (m Machine) getenv(name string) (value string) {
	for _, variable := range m.Environment {
		if rest, ok := strings.CutPrefix(variable, name+"="); ok {
			value = rest
		}
	}
	return value
}

func (m Machine) say(format string, values ...any) { fmt.Fprintf(m.Out, format+"\n", values...) }

func (m Machine) log() string { return filepath.Join(m.Home, logs.FileName) }
