package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"natter/robot/app/drivers"
	"natter/robot/host/setting"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

type variables map[string]string

func load(t *testing.T, files, environment variables, args ...string) (*Config, error) {
	t.Helper()
	home := t.TempDir()
	for name, content := range files {
		write(t, filepath.Join(home, name), content)
	}
	return Load(args, func(name string) string {
		if name == "NATTER_HOME" {
			return home
		}
		return environment[name]
	})
}

func mustLoad(t *testing.T, files, environment variables, args ...string) *Config {
	t.Helper()
	c, err := load(t, files, environment, args...)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func write(t *testing.T, path, content string) {
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

// asSaved returns a text as Unix and Windows editors save it.
func asSaved(text string) variables {
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	return variables{"plain": text, "CR": strings.ReplaceAll(text, "\n", "\r"), "CRLF": windows, "BOM": "\uFEFF" + windows, "UTF-16": wide}
}

func TestFormatOneOpensHoweverItIsSaved(t *testing.T) {
	example, err := os.ReadFile("testdata/format-1.toml")
	if err != nil {
		t.Fatal(err)
	}
	for form, content := range asSaved(string(example)) {
		c := mustLoad(t, variables{"natter.toml": content}, nil)
		if c.Persona != "Tu es Zoé.\nTu guides les visiteurs." || c.Language.Code != "fr" || c.Provider != "groq" ||
			c.Transcription != (Stage{BaseURL: "http://192.0.2.1:8000/v1"}) || c.Limits.Idle != 45*time.Second ||
			c.Daily.Time != time.Hour || c.Daily.Turns != 1000 || !strings.Contains(describeNAO(c), "Gestures:false") {
			t.Errorf("%s: got %+v", form, c)
		}
	}
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	files := variables{"natter.toml": "voice = 'file'\nLanguage = 'DE'\n[chat]\nmodel = 'file'", "env": "VOICE_NAME=env-file\nVOICE_MODEL=env-file"}
	c := mustLoad(t, files, variables{"VOICE_MODEL": "process"})
	if c.Chat.Model != "process" || c.Voice != "env-file" || c.Language.Code != "de" {
		t.Errorf("got %+v", c)
	}
	c = mustLoad(t, files, variables{"VOICE_MODEL": "process"}, "--model", "flag", "--awake")
	if c.Chat.Model != "flag" || !c.Awake {
		t.Errorf("got %+v", c)
	}
}

func TestAListIsReadAsTOMLOrAsText(t *testing.T) {
	for content, want := range (variables{
		`allow = ["camera", "legs"]`: "camera legs", "allow = [\n'Legs', # ours\n]": "legs", "allow = 'camera, legs'": "camera legs", "allow = []": "",
	}) {
		if got := mustLoad(t, variables{"natter.toml": content}, nil).Allow; strings.Join(got, " ") != want {
			t.Errorf("%s: got %q", content, got)
		}
	}
}

func TestADoubledLetterLeadsBackToTheSetting(t *testing.T) {
	settings := slices.DeleteFunc(new(Config).settings(), func(s setting.Setting) bool { return s.SetUnder != nil })
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom(keysOf(settings)).Filter(func(key string) bool { return key != commandsKey }).Draw(t, "key")
		_, name := split(key)
		at := len(key) - rapid.IntRange(1, len(name)).Draw(t, "place")
		above := rapid.IntRange(0, 5).Draw(t, "lines above")
		err := applyTOML(settings, strings.Repeat("#\n", above)+key[:at+1]+key[at:]+" = 1", unknownKey)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, fmt.Sprintf("line %d:", above+1)) || !strings.HasSuffix(got, "mean "+name+"?") {
			t.Fatal(got)
		}
	})
}

func TestMistakesAreExplained(t *testing.T) {
	for content, want := range (variables{
		"provider = 'grok'":                                  `provider is "grok": use one of openai, groq, local`,
		"[limits]\nturns = 0":                                "limits.turns is \"0\": use a whole number from 1 to 10000",
		"[limits]\ndaily_minutes = -1":                       "from 1 to 1440",
		"chat.key_env = 'secret0123456789abcdefghij'":        "must be the name of a variable",
		"chat.temperature = nan":                             "from 0 to 2",
		"chat.reasoning = true":                              "such as none, low",
		"turns = 5":                                          "put turns under [limits]",
		"[nao]\nlanguage = 'fr'":                             "put language above the first [table]",
		"colour = 'red'":                                     `line 1: "colour" is not a setting: above the first [table], use provider, base_url,`,
		"\nlangauge = 'fr'":                                  `line 2: "langauge" is not a setting: did you mean language?`,
		"[limits]\n\ntruns = 5":                              `line 3: "limits.truns" is not a setting: did you mean turns?`,
		"[limits]\nidle = 5":                                 "did you mean idle_seconds?",
		"idleseconds = 5":                                    "did you mean idle_seconds, under [limits]?",
		"#\n[limit]\nturns = 5":                              `line 2: "limit" is not a table: did you mean [limits]?`,
		"#\nlimit.turns = 5":                                 `line 2: "limit" is not a table: did you mean [limits]?`,
		"[behaviours.dance]\nid = 'a'":                       "did you mean [behaviors.dance]?",
		"[behaviour.dance]\nid = 'a'":                        "did you mean [behaviors.dance]?",
		"[wheels]\nsize = 5":                                 `"wheels" is not a table: use [anthropic], [azure], [behaviors], [briefings],`,
		"[general]\nlanguage = 'fr'":                         "line 2: \"general.language\" is not a setting: put language above the first [table]",
		"[nao]\nhat = 5":                                     "under [nao], use python, port,",
		"log = true":                                         "under [log], use transcripts, json,",
		"[[limits]]\nturns = 5":                              "line 1: limits is a table",
		"persona = '''\nturns = 0\n'''\n[Limits]\nTurns = 0": "line 5: limits.turns is",
		"#\nlimits = { turns = 0 }":                          "line 2: limits.turns is",
		"#\ngreeting = '''a\nb\nc'''":                        "line 2: greeting has a line break",
		"#\nallow = [\n'legs',\n'arms',\n]":                  `line 2: allow is "arms": use one of camera,`,
		"allow = ['legs', 5]":                                "allow must be a list of texts",
		"allow = [camera, legs]":                             "line 1 is not TOML: its list",
		"allow = 'camera', 'legs'":                           "line 1 is not TOML: its list",
		"```toml\nchime = true":                              "line 1 is not TOML: remove the lines of backticks",
		"chime\u00a0= true":                                  "line 1 is not TOML: it has a special space",
		"chime = true\n\u00a0\n":                             "line 2 is not TOML: it has a special space",
		"chime = True":                                       "line 1 is not TOML: write true or false",
		"timeout = 5s":                                       "line 1 is not TOML: write a number",
		"[limits]\nspeed = 0,5":                              "line 2 is not TOML: write a number with a point and no comma",
		"role = 'guide'":                                     "choose a role with `natter role NAME`",
		"languagee = 'fr'":                                   "did you mean language?",
		`nao.python = "C:\Python27"`:                         "line 1 is not TOML: it has a backslash",
		"greeting = 'Zo\xe9'":                                "line 1 is not TOML: save the file as UTF-8",
		"colour = 'red'\nversion = 2":                        "line 2: version is",
		"api_key = 'sk-secret'":                              "keys go in the file",
		"\n\nOPENAI_API_KEY=sk-secret":                       "line 3 is not TOML: keys go in the file",
		"# ours\nlanguage = secret":                          "line 2 is not TOML: its text has no quotes",
		"persona = “A secret”":                               "line 1 is not TOML: it has curly quotes",
		"persona = \"A secret”\n":                            "line 1 is not TOML: it has curly quotes",
		"persona = \"A\nsecret\"":                            "line 1 is not TOML: its quotes do not close",
		"persona = \"A “secret”\r\nmore\"\r\n":               "line 1 is not TOML: its quotes do not close",
		"persona = 'A'\nsecret = 'b' 'c'":                    "line 2 is not TOML: write each setting once",
		"chime = true\nchime = false":                        "line 2 is not TOML: write each setting once",
		"language = 'fr'\nLANGUAGE = 'de'":                   "set twice",
		"model = 'a'\nchat.model = 'b'":                      "the same setting",
		"language = ['fr']":                                  "must be one text",
		"language = 'klingon'":                               "language is wrong",
		"cockpit.address = 'robot'":                          "write it like",
		"wake.phrase = 'hey scout, hey robot'":               "between two phrases",
		"wake.phrase = 'hi'":                                 "too short",
		"version = 2":                                        "use a newer natter",
		"a = " + strings.Repeat("[", 100000):                 "nests more than",
		strings.Repeat("#", maxFileBytes+1):                  "is over 128 KiB",
	}) {
		_, err := load(t, variables{"natter.toml": content}, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q", content, err, want)
		}
	}
	for args, want := range (variables{
		"--config missing.toml": "no such file", "--body dog": "--body is", "--loud": "-loud", "now": "takes only flags",
	}) {
		if _, err := load(t, nil, nil, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}

func TestAMistypedFlagGetsTheRightName(t *testing.T) {
	for name, want := range (variables{
		"langauge": "did you mean --language?", "base_url": "did you mean --base-url?", "loud": "natter help",
		"persona": "set `persona` in natter.toml", "api-key": "keys go in the file",
	}) {
		if err := unknownFlag(name); !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestEverySettingIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range new(Config).settings() {
		if table, name := split(s.Key); drivers.Providers.Named(table) != nil {
			s.Key = "PROVIDER." + name
		}
		for _, name := range []string{s.Key, s.Variable, "--" + s.Flag} {
			if strings.Trim(name, "-") != "" && !strings.Contains(string(manual), "`"+name+"`") {
				t.Errorf("%s is not in the manual", name)
			}
		}
	}
}

func TestKeysAsPeopleWriteThem(t *testing.T) {
	for _, row := range []string{
		"KEY=sk-a#b", "export KEY=sk-a#b", `KEY="sk-a#b"`, "  key = 'sk-a#b'  ", "KEY=sk-a#b # ours", "KEY=“sk-a#b”", `KEY="sk-a#b" # ours`,
	} {
		for form, content := range asSaved(row + "\n\n# Keys\nEMPTY=\nUNSET= # none\n") {
			env := mustLoad(t, variables{"env": content}, nil).Env
			if got := env.Get("KEY"); got != "sk-a#b" || env.Get("EMPTY")+env.Get("UNSET") != "" {
				t.Errorf("%s, %s: got %q", row, form, got)
			}
		}
	}
	for _, row := range []string{"sk-secret", `KEY="sk-secret`, "KEY: sk-secret"} {
		_, err := load(t, variables{"env": "\n" + row}, nil)
		if err == nil || !strings.Contains(err.Error(), "line 2") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", row, err)
		}
	}
}

func TestAPlaceholderIsNoKey(t *testing.T) {
	for _, value := range []string{"sk-...", "gsk_…", "your-key", "YOUR_API_KEY_HERE", "<your key>", "sk-xxxxxx"} {
		if got := mustLoad(t, variables{"env": "KEY=" + value}, nil).Env.Get("KEY"); got != "" {
			t.Errorf("%q was taken for a key", got)
		}
		if got := mustLoad(t, variables{"env": "KEY=sk-xxxx9your-key"}, variables{"KEY": value}).Env.Get("KEY"); got != "sk-xxxx9your-key" {
			t.Errorf("%q hid the file's key", value)
		}
	}
}

func TestVariablesThatDoNothingAreExplained(t *testing.T) {
	for row, want := range (variables{
		"GROQ_API_KEY=secret\nVOICE_NAME=secret\nOPENAI_API_KEY=": "",
		"GROQ_KEY=secret":             "GROQ_KEY is not used: rename it to GROQ_API_KEY",
		"OPEN_AI_API_KEY=secret":      "rename it to OPENAI_API_KEY",
		"OPNEAI_API_KEY=secret":       "rename it to OPENAI_API_KEY",
		"VOICE_MODLE=secret":          "rename it to VOICE_MODEL",
		"PROVIDER=secret":             "PROVIDER is not used: set `provider` in natter.toml",
		"NATTER_LANGUAGE=secret":      "set `language` in natter.toml",
		"IDLE_SECONDS=5":              "set `limits.idle_seconds` in natter.toml",
		"API_KEY=secret":              "only OPENAI_API_KEY, GROQ_API_KEY, VOICE_PROVIDER, VOICE_MODEL, VOICE_NAME",
		"CAMPUS_KEY=secret":           "CAMPUS_KEY is not used: name it in a `key_env`",
		"gsk_secret81LmZx0Tb=":        "a name that may be a key is not used",
		"OPENAI_API_KEY=sk-secret...": "OPENAI_API_KEY holds a placeholder",
	}) {
		got := strings.Join(mustLoad(t, variables{"env": row}, nil).Env.Mistakes("OPENAI_API_KEY", "GROQ_API_KEY"), "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") || strings.Contains(strings.ToLower(got), "secret") {
			t.Errorf("%s: got %q, want %q", row, got, want)
		}
	}
}

func TestAChangedKeyWinsAndItsFileIsMadePrivate(t *testing.T) {
	env := mustLoad(t, variables{"env": "KEY=old"}, variables{"KEY": "exported"}).Env
	for _, step := range [][2]string{{"KEY=old", "exported"}, {"KEY=new", "new"}, {"KEY='half", "new"}} {
		write(t, env.Path, step[0])
		if got := env.Get("KEY"); got != step[1] {
			t.Errorf("with %s, got %q", step[0], got)
		}
	}
	if info, err := os.Stat(env.Path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}

func TestAnyQuotedValueIsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.StringMatching(`[!#-~]([ !#-~]*[!#-~])?`).Draw(t, "value")
		if file, badLine := parseEnv(`KEY="` + want + `" # note`); file.values["KEY"] != want {
			t.Fatalf("got %q, with bad line %d", file.values, badLine)
		}
	})
}

func FuzzFiles(f *testing.F) {
	f.Add("export A='b' # c\r\n")
	f.Add("\x01")
	f.Add("[limits]\nturns = 5\n")
	f.Fuzz(func(t *testing.T, content string) {
		file, _ := parseEnv(content)
		for _, value := range file.values {
			if strings.ContainsAny(value, "\r\n") {
				t.Fatalf("%q would break a header", value)
			}
		}
		c := defaults("home")
		if applyTOML(c.settings(), content, unknownKey) == nil && min(c.Limits.Turns, c.Limits.EmptyTurns, c.Daily.Turns) < 1 {
			t.Fatalf("a cap was switched off: %+v", c)
		}
	})
}

func TestAKeyInTheWrongPlaceIsNamedAndNotShown(t *testing.T) {
	const key = "gsk_secret0123456789abcdef"
	_, inFile := load(t, variables{"natter.toml": "provider = '" + key + "'"}, nil)
	_, inVariable := load(t, variables{"env": "VOICE_MODEL=" + key}, nil)
	_, inFlag := load(t, nil, nil, "--model", key)
	for _, err := range []error{inFile, inVariable, inFlag} {
		if text := fmt.Sprint(err); !strings.Contains(text, "holds a key") || strings.Contains(text, "secret") {
			t.Error(err)
		}
	}
	env := mustLoad(t, variables{"env": "OPENAI_API_KEY=" + key + "\nGROQ_API_KEY=" + key}, nil).Env
	if got := fmt.Sprint(env.Mistakes("OPENAI_API_KEY", "GROQ_API_KEY")); got != "[OPENAI_API_KEY holds another provider's key: rename it to GROQ_API_KEY]" {
		t.Error(got)
	}
}

func TestGeminisKeyAndAWSsVariablesAreKnown(t *testing.T) {
	const key = "AIzaSecret0123456789abcdef"
	if _, err := load(t, variables{"env": "VOICE_NAME=" + key}, nil); !strings.Contains(fmt.Sprint(err), "holds a key") {
		t.Error(err)
	}
	env := mustLoad(t, variables{"env": "OPENAI_API_KEY=" + key + "\nGOOGLE_API_KEY=" + key + "\nAWS_EC2_METADATA_DISABLED=true"}, nil).Env
	got := fmt.Sprint(env.Mistakes("OPENAI_API_KEY", "GOOGLE_API_KEY", "AWS_EC2_METADATA_DISABLED"))
	if got != "[OPENAI_API_KEY holds another provider's key: rename it to GEMINI_API_KEY]" {
		t.Error(got)
	}
}

func TestAllowMayBeRepeated(t *testing.T) {
	c, err := Load([]string{"--allow", "legs", "--allow=camera"}, func(name string) string { return map[string]string{"NATTER_HOME": t.TempDir()}[name] })
	if err != nil || !c.Allows(Legs) || !c.Allows(Camera) {
		t.Errorf("%+v, %v", c, err)
	}
}
