package install

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheShellsProxyIsSavedAndNotInherited(t *testing.T) {
	s := newScene(t, "n", map[string]string{"n/env": "NO_PROXY=saved\n"})
	s.In = strings.NewReader("")
	s.Environment = []string{"https_proxy=http://al:secret@127.0.0.1:3128", "NO_PROXY=other", "SSL_CERT_FILE=/my ca.pem", "TZ=UTC"}
	answers, err := s.interview(t.Context())
	s.must(err)
	s.wantIn(answers.env, "NO_PROXY=saved\nHTTPS_PROXY=\"http://al:secret@127.0.0.1:3128\"\nSSL_CERT_FILE=\"/my ca.pem\"\n")
	s.wantIn(s.shown, "The HTTPS_PROXY of this shell goes into", "will not have the NO_PROXY")
	if boot := s.bootEnvironment("n"); !slices.Equal(boot, []string{"TZ=UTC", "NATTER_HOME=n"}) || strings.Contains(s.shown.String(), "secret") {
		t.Error(boot, s.shown)
	}
}

func TestARefusedKeyIsNotReadyAndTheUsersStagingStays(t *testing.T) {
	s := newScene(t, "n", map[string]string{"n/staging/thesis": "mine"})
	s.wantIn(s.install(refusedKey), "CANNOT answer: the key was refused", "`natter install` again")
	if strings.Contains(s.shown.String(), "is ready") || s.read("n/staging/thesis") != "mine" {
		t.Error(s.shown)
	}
}

func TestANewKeyIsPrivateWhateverTheOldFileWas(t *testing.T) {
	s := newScene(t, "n", map[string]string{"n/env": "# mine\n"})
	env := filepath.Join(s.Home, "env")
	s.must(os.Chmod(env, 0o644), s.save(&interview{env: "GROQ_API_KEY=" + groqKey}))
	if info, err := os.Stat(env); err != nil || info.Mode() != 0o600 {
		t.Error(info.Mode(), err)
	}
}

func TestAPurgeTakesOnlyWhatNatterMakes(t *testing.T) {
	s := newScene(t, "n", map[string]string{
		"n/env/bin/python": "mine", "n/staging/thesis": "mine", "n/natter.toml.new": "mine",
		"n/wheels": "x", "n/.natter-install-1/env": "x", "n/usage.json.natter-new": "x", "n/recordings/a/mic.wav": "x",
		"n/notes-index/a.db": "x", "n/role.json": "x", "n/mcp.json": "mine",
	})
	s.must(s.Uninstall(t.Context(), true))
	s.wantIn(s.shown, `: "env", "mcp.json", "natter.toml.new", "staging"`+"\nmcp.json may hold tokens")
	s.wantIn(s.read("n/env/bin/python"), "mine")
}

func TestAnInstallFindsAndKeepsTheFilesThatTheSettingsName(t *testing.T) {
	s := newScene(t, "n", map[string]string{"n/natter.toml": "wake.word = 'words/nabu.json'", "n/words/nabu.json": "{}"})
	s.must(s.install(groqKey + "\n"))
	s.wantIn(s.read("n/words/nabu.json"), "{}")
}
