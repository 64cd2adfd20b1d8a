package terminal

// pipedArgv needs no tether, since a Job Object dies with its owner.
func pipedArgv(argv []string) []string { return argv }
