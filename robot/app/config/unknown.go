package config

import (
	"fmt"
	"slices"
	"strings"

	"natter/robot/app/drivers"
	"natter/robot/base"
	"natter/robot/host/setting"
)

// tableError is a fault in a table's name, which belongs to the line of its heading.
type tableError struct{ error }

func unknownKey(settings []setting.Setting, key string) error {
	keys := keysOf(settings)
	table, name := split(key)
	tables, names := tablesOf(keys), namesUnder(keys, table)
	refuse := func(cure string, args ...any) error {
		return fmt.Errorf("%.60q is not a setting: %s", key, fmt.Sprintf(cure, args...))
	}
	if strings.HasSuffix(key, "key") {
		return refuse("%s", keyCure)
	}
	if key == "role" {
		return refuse("choose a role with `natter role NAME`")
	}
	top, _, _ := strings.Cut(table, ".")
	if near := nearest(top, []string{"tools", "behaviors"}); top != table && near != "" && near != top {
		return tableError{fmt.Errorf("%.60q is not a table: did you mean [%s%.60s]?", table, near, table[len(top):])}
	}
	if slices.Contains(tables, key) {
		return fmt.Errorf("%s is a table: %s", key, choices(keys, key))
	}
	if near := nearest(table, tables); names == nil && near != "" && (near != "limits" || slips(table, near) == 1) {
		return tableError{fmt.Errorf("%.60q is not a table: did you mean [%s]?", table, near)}
	}
	likely := keysOf(slices.DeleteFunc(slices.Clone(settings), func(known setting.Setting) bool { return !mayMean(key, known) }))
	// Settings come in the order of their use, so a name in several tables gets its likeliest.
	everyName := make([]string, len(likely))
	for i := range likely {
		_, everyName[i] = split(likely[i])
	}
	place := func(name string) string {
		table, _ := split(likely[slices.Index(everyName, name)])
		return placeOf(table)
	}
	if slices.Contains(everyName, name) {
		return refuse("put %s %s", name, place(name))
	}
	if near := nearest(name, namesUnder(likely, table)); near != "" {
		return refuse("did you mean %s?", near)
	}
	if near := nearest(name, everyName); near != "" {
		return refuse("did you mean %s, %s?", near, place(near))
	}
	_, _, noBase := base.Find(drivers.Bases(), table+"://")
	if name == "speed" && (table == "" || table == "base" || noBase == nil) {
		return refuse("the voice's speed is speech.rate. If you mean how fast the robot may move, that is limits.speed")
	}
	if names == nil {
		return tableError{fmt.Errorf("%.60q is not a table: use [%s]", table, strings.Join(tables, "], ["))}
	}
	return refuse("%s", choices(keys, table))
}

// mayMean reports whether a known key may be offered for a typed one. A wrong guess at a limit would speed up the
// motors or raise the bill, so one is offered only where nothing else can have been meant.
func mayMean(typed string, known setting.Setting) bool {
	table, name := split(typed)
	itsTable, itsName := split(known.Key)
	switch {
	case itsTable != "limits" && !known.Risky:
		return true
	case table == itsTable:
		return len(name) <= len(itsName)+1 && slips(name, itsName) == 1 || strings.HasPrefix(itsName, name+"_")
	case strings.Contains(itsName, "_"):
		return strings.ReplaceAll(name, "_", "") == strings.ReplaceAll(itsName, "_", "")
	}
	// One word means something else in another table, and speed may be the voice's anywhere.
	return table == "" && name == itsName && name != "speed"
}

func unknownFlag(name string) error {
	var flags []string
	for _, s := range allFlags() {
		flags = append(flags, s.Flag)
	}
	cure := "see `natter help`"
	if key := keyNamed(name); key != "" && !slices.Contains(flags, strings.ReplaceAll(strings.ToLower(name), "_", "-")) {
		cure = "set `" + key + "` in natter.toml instead"
	} else if near := nearest(name, flags); near != "" {
		cure = "did you mean --" + near + "?"
	} else if strings.HasSuffix(name, "key") {
		cure = keyCure
	}
	return fmt.Errorf("%.40q is not a flag: %s", "--"+name, cure)
}

// keyNamed returns the file's key for a name given as a flag or a variable, with or without its table.
func keyNamed(name string) string {
	name = strings.ReplaceAll(strings.ToLower(name), "-", "_")
	for _, s := range new(Config).settings() {
		if key := s.Key; key != "" && (name == strings.ReplaceAll(key, ".", "_") || strings.HasSuffix(key, "."+name) && mayMean(name, s)) {
			return key
		}
	}
	return ""
}

func keysOf(settings []setting.Setting) (keys []string) {
	for _, s := range settings {
		if s.Key != "" {
			keys = append(keys, s.Key)
		}
	}
	return keys
}

func split(key string) (table, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:max(dot, 0)], key[dot+1:]
}

func tablesOf(keys []string) (tables []string) {
	for _, key := range keys {
		if table, _ := split(key); table != "" {
			tables = append(tables, table)
		}
	}
	slices.Sort(tables)
	return slices.Compact(tables)
}

func namesUnder(keys []string, table string) (names []string) {
	for _, key := range keys {
		if its, name := split(key); its == table {
			names = append(names, name)
		}
	}
	return names
}

func placeOf(table string) string {
	if table == "" {
		return "above the first [table]"
	}
	return "under [" + table + "]"
}

func choices(keys []string, table string) string {
	return placeOf(table) + ", use " + strings.Join(namesUnder(keys, table), ", ")
}
