package terminal

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"golang.org/x/text/encoding/unicode"
)

var findDialect = sync.OnceValue(func() dialect {
	bash := findGitBash()
	if bash == "" {
		return powerShell()
	}
	// Git Bash turns Windows paths into its own as it starts, so its PATH goes
	// from one shell to the next under a name that it leaves alone. The script has no
	// subshell, since a fork is slow there.
	d := posixDialect(bash, `PATH=${__HERMES_PATH:-$PATH}; `, `export __HERMES_PATH=$PATH; command pwd -W; `)
	d.rewritten = []string{"PATH", "HOME", "SHELL", "TEMP", "TMP", "TMPDIR"}
	return d
})

// findGitBash does not look for bash in PATH, where it is usually WSL's.
func findGitBash() string {
	var roots []string
	if git, err := exec.LookPath("git"); err == nil {
		roots = append(roots, filepath.Join(git, "..", ".."), filepath.Join(git, "..", "..", ".."))
	}
	roots = append(roots, os.ExpandEnv(`${ProgramFiles}\Git`), os.ExpandEnv(`${LOCALAPPDATA}\Programs\Git`))
	for _, root := range roots {
		bash := filepath.Join(root, "bin", "bash.exe")
		if _, err := os.Stat(bash); err == nil {
			return bash
		}
	}
	return ""
}

const powerShellScript = `
$hermesCommand, $hermesReport = $env:` + commandVar + `, $env:` + reportVar + `
$env:` + commandVar + ` = $env:` + reportVar + ` = $null
$ProgressPreference = 'SilentlyContinue'
[Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
$global:hermesOK = $true
try {
	Invoke-Expression ($hermesCommand + [char]10 + '$global:hermesOK = $?') | Out-Default
} catch {
	$global:hermesOK = $false
	[Console]::Error.WriteLine($_)
} finally {
	if ($hermesReport) {
		$exports = Get-ChildItem env: | Where-Object Name -match '^[A-Za-z_][A-Za-z0-9_]*$' |
			ForEach-Object { "export $($_.Name)='" + $_.Value.Replace("'", "'""'""'") + "'" }
		[IO.File]::WriteAllText($hermesReport, $PWD.ProviderPath + [char]0 + ($exports -join [char]10) + [char]0)
	}
}
if ($global:hermesOK) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }
`

func powerShell() dialect {
	shell, err := exec.LookPath("pwsh")
	if err != nil {
		shell = "powershell"
	}
	script, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(powerShellScript)) // ASCII always encodes
	return dialect{argv: []string{
		shell, "-NoProfile", "-NonInteractive", "-OutputFormat", "Text",
		"-EncodedCommand", base64.StdEncoding.EncodeToString(script),
	}}
}
