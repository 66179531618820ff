package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestWhatPastingAddsUnseenIsIgnored(t *testing.T) {
	c := mustLoad(t, variables{"natter.toml": "provider = 'groq\u200b'\nmic = 'arecord\u00a0-q'\npersona = 'You\u00a0are\u202fZoé'"}, nil)
	if c.Provider != "groq" || c.Mic != "arecord -q" || c.Persona != "You are Zoé" {
		t.Errorf("got %+v", c)
	}
	for _, row := range []string{"KEY=real\u200b", "KEY\u00a0=\u00a0real", "#\n\ufeffKEY=real", "KEY=`real`", "KEY=„real“", "KEY=«\u00a0real\u00a0»", "KEY='\u200ereal'"} {
		if got := mustLoad(t, variables{"env": row}, nil).Env.Get("KEY"); got != "real" {
			t.Errorf("%q: got %q", row, got)
		}
	}
}

func TestASlipInEitherFileIsNamed(t *testing.T) {
	const key = "gsk_" + keyBody
	for file, cases := range map[string]variables{
		"natter.toml": {
			"[limits\nturns = 5":             "line 1 is not TOML: write a heading alone",
			"[behaviors.révérence]":          "with no accents",
			"[log]\njson = true\n[log]\n":    "line 3 is not TOML: write each heading once",
			"#\nlanguage =\nchime = true":    "line 2 is not TOML: it has no value",
			"language: fr":                   "put = after",
			"language ＝ 'fr'":                "full-width",
			"language = 'fr',":               "remove the comma",
			"timeout = 05":                   "0 in front",
			"// ours":                        "with #",
			`{\rtf1\ansi`:                    "rich text",
			`persona = "Say "secret" to me"`: "has a quote in it",
			"greeting = 'It's a secret'":     "has a quote in it",
			`nao.python = "C:\bin"`:          "single quotes",
		},
		"env": {
			"KEY=\n" + key:          "line 2 is not NAME=value: a key goes on the same line",
			"```sh":                 "backticks",
			"K\x00E\x00Y\x00=\x00":  "UTF-8",
			`KEY=""` + key:          "its quotes",
			"KEY=" + key + ".":      "other text",
			"KEY=<" + key + ">":     "other text",
			"KEY=Bearer " + key:     "other text",
			"KEY=OTHER_KEY=" + key:  "other text",
			"KEY=${MY_KEY}":         "only a shell",
			"VOICE_NAME=Zo\xe9 Ann": "UTF-8",
		},
	} {
		for content, want := range cases {
			c, err := load(t, variables{file: content}, nil)
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(c.Env.Mistakes("KEY"))
			}
			if !strings.Contains(got, want) || strings.Contains(got, "secret") {
				t.Errorf("%q: got %s, want %q", content, got, want)
			}
		}
	}
}
