package git

import (
	"context"
	"slices"
)

// Clone puts the latest commit of a branch, or of the default one, in an empty folder.
func Clone(ctx context.Context, address, branch, dir string, env func() []string) error {
	r := &Repository{Place: Place{Root: dir}, env: append(slices.DeleteFunc(env(), redirects), unattended...)}
	args := []string{"clone", "--quiet", "--depth=1", "--no-tags"}
	if branch != "" {
		args = append(args, "--branch="+branch)
	}
	// Other transports, such as ext::, run a program that the address names.
	_, err := r.run(ctx, call{program: "git", args: append(args, "--", address, "."), env: []string{"GIT_ALLOW_PROTOCOL=https:http:ssh:git:file"}})
	return err
}
