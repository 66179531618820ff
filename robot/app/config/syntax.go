package config

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"natter/robot/app/drivers"
)

const (
	keyFile = "the file env in natter's folder (usually ~/.natter)"
	keyCure = "keys go in " + keyFile + ", each under its provider's variable, such as OPENAI_API_KEY=your-key"
)

// lineCure pairs the look of a bad line with what to do. In a list, the first match wins.
type lineCure struct{ pattern, cure string }

// commonCures are for either file, and come first.
var commonCures = []lineCure{
	{"^```", "remove the lines of backticks, which came with a pasted example"},
	{`^\{\\rtf`, "the file is rich text: save it as plain text"},
	{`^(//|;)`, "start a comment with #"},
	{`^[^"'=#]*[＝［］]|^[^=]*=\s*[＂０-９]`, "it has full-width signs: type the line again, with the keyboard set to English"},
}

var envCures = []lineCure{
	{`^` + drivers.Keys.Start + `[\w.-]*$`, "a key goes on the same line as its name, like OPENAI_API_KEY=your-key"},
	{`^[^=]*=\s*["'“‘]`, "its quotes do not close, or text follows them: write it like OPENAI_API_KEY=your-key"},
}

var tomlCures = []lineCure{
	{`(?i)^[^=]*key\s*=`, keyCure},
	{`^\[[\w .-]+\]\s*(#.*)?$`, "write each heading once, as one word in brackets, with all of its settings under it"},
	{`^\[[\pL\pM\w .-]+\]\s*(#.*)?$`, "write a heading in English letters, with no accents"},
	{`^\[`, "write a heading alone on its line, as [name]"},
	{`^[\w.-]+\s*:`, `put = after the name, as name = "text"`},
	{`^[^=]*=\s*(#.*)?$`, "it has no value: give one, or remove the line"},
	{`^[^=]*=\s*(0\d|\.\d)`, "write a number as name = 5 or name = 0.5, with a 0 in front only before a point"},
	{`^[^=]*=\s*("[^"]*"|'[^']*'|true|false|[\d.]+|\[.*\])\s*[,;]\s*(#.*)?$`, "remove the comma or semicolon at its end"},
	{`^[^"'#]*[\x{A0}\x{202F}\x{200B}\x{3000}]|[\x{A0}\x{202F}\x{200B}\x{3000}]$`, `it has a special space, as pasted text often does: type the line again`},
	{`^[^=]*=\s*([“”„‘’«]|"[^"“]*”$|'[^'‘]*’$)`, `it has curly quotes: use straight ones, as name = "text", and a plain text editor`},
	{`^[^=]*=\s*("[^"]*|'[^']*)$`, `its quotes do not close: end the text on the same line, or put """ before and after a text of several lines`},
	{`^[^=]*=\s*(true|false|\d+(\.\d+)?)\s*(#.*)?$`, generalCure},
	{`(?i)^[^=]*=\s*(true|false|yes|no|on|off)\s*(#.*)?$`, `write true or false, in small letters`},
	{`^[^=]*=\s*[1-9]\d{0,2}([.,'’ ]\d{3})+\s*(#.*)?$`, `write a number with nothing between its thousands, as name = 1000, or with a point, as name = 0.5`},
	{`^[^=]*=\s*\d+,\d+\s*(#.*)?$`, `write a number with a point and no comma, as name = 0.5`},
	{`^[^=]*=\s*[\d.,]+ ?(\pL*|%)\s*(#.*)?$`, `write a number with no unit, as name = 5 or name = 0.5`},
	{`^[^=]*=\s*(\[|["'][\w-]*["']\s*,)`, `its list needs brackets, straight quotes and commas, as name = ["one", "two"]`},
	{`^[^=]*=\s*"[^"]*\\[^"]*"\s*(#.*)?$`, `it has a backslash: put the text in single quotes, as name = 'C:\folder'`},
	{`^[^=]*=\s*("[^"]*"\S.*"|"[^"]* ".*"|'[^']*'\pL.*')`, `its text has a quote in it: put """ before and after the text`},
	{`^[^=]*=\s*\pL`, `its text has no quotes: write it as name = "text"`},
}

const generalCure = `write each setting once, as name = "text", name = 5 or name = true`

// explainSyntax stands in for the parser's message, which can quote the line, where a key may have been pasted.
func explainSyntax(text string, line int) error {
	return fmt.Errorf("line %d is not TOML: %s", line, cmp.Or(cureFor(text, line, tomlCures), generalCure))
}

// cureFor is empty if no cure fits the line.
func cureFor(text string, line int, cures []lineCure) string {
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "save the file as UTF-8, from a plain text editor"
	}
	row := strings.Trim(strings.Split(text, "\n")[line-1], " \t")
	for _, known := range slices.Concat(commonCures, cures) {
		if regexp.MustCompile(known.pattern).MatchString(row) {
			return known.cure
		}
	}
	return ""
}
