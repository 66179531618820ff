package ask

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"natter/robot/app/config"
	"natter/robot/command"
	"natter/robot/host/home"
	"natter/robot/host/logs"
)

// Role is `natter role`. It needs no running natter, which reads the choice before each conversation.
func Role(args []string) error {
	dir, err := config.Home(os.Getenv)
	if err != nil {
		return err
	}
	return role(os.Stdout, dir, args)
}

// takeSettings takes `--config FILE` out of the arguments. A role's buttons may name the behaviours in that file.
func takeSettings(dir string, args []string) (path string, rest []string, err error) {
	path = home.Path(dir, "natter.toml")
	for ; len(args) > 0 && err == nil; args = args[1:] {
		flag, value, joined := strings.Cut(args[0], "=")
		if flag != "--config" && flag != "-config" {
			rest = append(rest, args[0])
			continue
		}
		if !joined && len(args) > 1 {
			args, value = args[1:], args[1]
		}
		path = value
		if info, missing := os.Stat(path); missing != nil || info.IsDir() {
			err = fmt.Errorf("--config needs a file of settings, and %.200q is none", path)
		}
	}
	return path, rest, err
}

func role(out io.Writer, dir string, args []string) error {
	settings, args, err := takeSettings(dir, args)
	if err != nil {
		return command.Mistake(err)
	}
	roles, problems := config.ReadRoles(home.FindOwn(dir), config.FiledBehaviorNames(settings), nil)
	typed := strings.Join(args, " ")
	switch {
	case len(args) == 0:
		listRoles(out, dir, roles, problems)
		return nil
	case typed == "--none" || typed == "-none":
		if err := config.ChooseRole(dir, ""); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		fmt.Fprintln(out, "From the next conversation on, the robot has no role.")
		return nil
	case strings.HasPrefix(typed, "-"):
		return command.Mistake(fmt.Errorf("%.40q is not a flag of role: the usage is `natter role [NAME | --none] [--config FILE]`", typed))
	}
	name, err := roles.Find(typed)
	if err != nil && strings.EqualFold(typed, "none") {
		err = errors.New("there is no role \"none\": for no role, use `natter role --none`")
	}
	if err := cmp.Or(err, roles[name].Err); err != nil {
		return command.Mistake(err)
	}
	if err := config.ChooseRole(dir, name); err != nil {
		return err
	}
	fmt.Fprintf(out, "From the next conversation on, the role is %s.\n", name)
	return nil
}

// listRoles gives each role a line, with a star before the chosen one.
func listRoles(out io.Writer, dir string, roles config.Roles, problems []error) {
	chosen, err := config.ChosenRole(dir)
	if chosen != "" {
		_, err = roles.Find(chosen)
	}
	for _, name := range roles.Names() {
		line := "  " + name
		if name == chosen {
			line = "* " + name
		}
		if broken := roles[name].Err; broken != nil {
			line += " (broken: " + broken.Error() + ")"
		}
		fmt.Fprintln(out, logs.Printable(line))
	}
	switch {
	case err != nil:
		problems = append(problems, fmt.Errorf("the choice cannot be used, as %w", err))
	case len(roles) == 0:
		fmt.Fprintf(out, "There are no roles. To make one, write NAME.toml in %s.\n", home.Path(dir, "roles"))
	case chosen == "":
		fmt.Fprintln(out, "No role is chosen. To choose one, run `natter role NAME`.")
	}
	for _, problem := range problems {
		fmt.Fprintln(out, logs.Printable("Warning: "+problem.Error()))
	}
}
