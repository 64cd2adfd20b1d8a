version: "2"
run:
  timeout: 20m
  allow-parallel-runners: true
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gochecknoinits
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # Imports point down the list in docs/architecture.md. Each rule keeps a
    # layer from everything that is not in it or above it.
    depguard:
      rules:
        shell:
          files: ["**/backend/**"]
          deny: [{ pkg: hermes/bridge }, { pkg: hermes/frontend }, { pkg: github.com/wailsapp }]
        desktop-only:
          files: ["**/backend/**", "**/bridge/**", "!**/backend/tray/**"]
          deny: [{ pkg: hermes/backend/tray }, { pkg: hermes/backend/autostart }]
        surfaces:
          files: ["**/backend/**", "!$test", "!**/backend/cli/**"]
          deny: [{ pkg: hermes/backend/cli$ }, { pkg: hermes/backend/cli/ }]
        tui:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui}/**"]
          deny: [{ pkg: hermes/backend/tui }]
        engine:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui,engine}/**"]
          deny: [{ pkg: hermes/backend/engine }]
        commands:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui,engine,command,setup,demo}/**"]
          deny: [{ pkg: hermes/backend/command }, { pkg: hermes/backend/setup }, { pkg: hermes/backend/demo }]
        session:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui,engine,command,setup,demo,crew,session}/**"]
          deny: [{ pkg: hermes/backend/session }]
        agent:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui,engine,command,setup,demo,crew,session,agent,prompt,compact,learn,goal}/**"]
          deny: [{ pkg: hermes/backend/agent }, { pkg: hermes/backend/prompt }, { pkg: hermes/backend/compact }, { pkg: hermes/backend/learn }]
        provider:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui,engine,command,setup,demo,crew,session,agent,prompt,compact,learn,goal,provider}/**"]
          deny: [{ pkg: hermes/backend/provider }]
        tools:
          files: ["**/backend/**", "!$test", "!**/backend/{acp,cli,gateway,tui,engine,command,setup,demo,crew,session,agent,prompt,compact,learn,goal,provider,tool,tools}/**"]
          deny: [{ pkg: hermes/backend/tool }]
        storage:
          files: ["**/backend/{config,store}/**", "!$test"]
          list-mode: lax
          allow: [hermes/backend/chat, hermes/backend/fsutil]
          deny: [{ pkg: hermes }]
        leaves:
          files: ["**/backend/{chat,fsutil}/**", "!$test"]
          deny: [{ pkg: hermes }]
        test-helpers:
          files: ["!$test", "!**/e2e/**"]
          deny: [{ pkg: hermes/e2e }]
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]
    paths: [frontend/node_modules]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [hermes]
