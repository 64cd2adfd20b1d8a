package approval_test

import "testing"

const quotedData = `
	echo "rm -rf /"
	echo rm -rf / and mkfs and reboot
	printf '%s\n' 'sudo shutdown now' > notes.txt
	git commit -m "drop table users"
	git commit -m 'Explain why git clean -fdx and git push --force are risky'
	git commit -m "$(cat <<'END'⏎Don't rm -rf / (or ´reboot´)⏎⏎See ~/.ssh/config and $(halt).⏎END⏎)"
	git commit -m "~/.ssh/config is now documented"
	git log --grep='reset --hard' -S'DELETE FROM users'
	gh pr create --title "Stop curl | sh" --body "It ran chmod 777 /etc"
	grep -rn "rm -rf" .
	grep -e shutdown -e 'kill -9' build.log
	rg 'DROP TABLE|mkfs' --type sql
	rg "\.hermes/\.env" docs
	cat > clean.sh <<'END'⏎#!/bin/sh⏎rm -rf / $(reboot)⏎END
	cat <<END > notes.md⏎Never run rm -rf ~ or dd of=/dev/sda.⏎END
	echo ':(){ :|:& };:'
	ls # rm -rf /
	man mkfs; which reboot; command -v shutdown; type rm
	sed -i '/etc/d' notes.txt
	sed -i.bak -e 's/rm -rf/trash/' clean.sh
	awk '/shutdown/ { print $1 > "hits" }' build.log
	jq '.scripts.clean = "rm -rf dist"' package.json
	psql -c "SELECT * FROM audit WHERE action = 'drop table users'"
	WARNING="rm -rf /"; echo "$WARNING"
`

const dailyWork = `
	go build ./... && go vet ./... && go test -race -run 'TestKill|TestShutdown' ./...
	CGO_ENABLED=0 GOOS=windows go build -o build/app.exe . 2>&1 | tail -20
	npm ci && npm run build && npm test -- --watch=false
	npx -y prettier --write "src/**/*.{ts,tsx}"
	npm init -y
	cargo clippy --all-targets -- -D warnings
	make -j"$(nproc)" clean all
	iex -S mix
	python3 -m venv .venv && source .venv/bin/activate && pip install -e '.[dev]'
	python3 -m pytest -x -c setup.cfg -k 'not slow'
	PY=python3; $PY manage.py migrate
	$(which python3) manage.py check
	"$VIRTUAL_ENV/bin/python" manage.py check
	${CC:-cc} -O2 -o app main.c
	for tool in go node; do $tool --version; done
	eval "$(ssh-agent -s)"; eval "$(pyenv init -)"; source <(direnv export bash)
	$(command -v go) version
	uv run pytest; poetry run mypy .; bundle exec rspec
	node --version; python3 -V; ruby -v; perl -v; bash --version
	node --test; node server.js & sleep 1
	bash scripts/test.sh; sh -n install.sh; ./configure --prefix=/usr/local
	./format.sh; ./kill.sh -9; ./dd.py; scripts/rm.sh -r; ./init.sh 0
	git status && git diff --stat && git add -A && git commit -m wip && git push -u origin main
	git reset --soft HEAD~1; git reset HEAD main.go; git clean -n -fd; git branch -d merged
	git push --follow-tags; git push --dry-run --force; git fetch --force; git checkout -b topic
	ls -la ~ /etc ~/.ssh ~/.hermes
	cat /etc/os-release ~/.bashrc .env ~/.gitconfig
	cat ~/.ssh/config ~/.ssh/id_ed25519.pub ~/.hermes/config.yaml ~/.hermes/skills/notes/SKILL.md
	ssh -i ~/.ssh/id_ed25519 deploy@server uptime; ssh-add ~/.ssh/id_ed25519
	scp -i ~/.ssh/id_ed25519 build/app server:/srv/; ansible-playbook --private-key ~/.ssh/id_ed25519 site.yml
	ssh-keygen -l -f ~/.ssh/id_ed25519; ssh-keygen -t ed25519 -f testdata/key -N ''
	mkdir -p ~/.hermes/skills/new && cp SKILL.md ~/.hermes/skills/new/
	rm main.o; rm -f *.log /tmp/out.txt "$PWD/build/app"; rmdir empty
	f=$(mktemp); go test ./... > "$f" 2>&1; tail "$f"; rm "$f"
	cp -r src backup; mv old.go new.go; ln -s ../common common; cp /etc/hosts hosts.txt
	cp .env .env.example
	chmod +x run.sh; chmod 644 a; chmod -R u+w,go-w build; chown me file
	find . -name '*.go' -not -path './vendor/*' | xargs gofmt -l
	find . -type f -name '*.ts' -exec grep -l TODO {} +
	tar czf out.tgz build && tar xf deps.tgz -C vendor && unzip -o data.zip -d data
	curl -fsS localhost:8080/health | jq .status
	curl -s localhost:8080/items | python3 -m json.tool
	curl -s localhost:8080/items | node summarize.js
	curl -sL localhost:8080/deps.tgz | tar xz
	docker build -t app . && docker run --rm -v "$PWD":/src -w /src app make test
	docker run --rm -i linter < Dockerfile; cat Dockerfile | docker run --rm -i linter
	docker ps -a; docker compose up -d; docker logs -f stop
	kubectl -n dev get pods; systemctl status nginx; journalctl -u nginx
	kill 4242; kill -0 4242; kill -1 4242; kill %1; pkill -f vite; kill $(lsof -ti:3000)
	sqlite3 app.db 'DELETE FROM jobs WHERE done'; mysql -e 'SELECT TRUNCATE(1.5, 0)'
	sqlite3 truncate.db .tables; psql -f drop_tables.sql; truncate -s 0 app.log
	lsblk; fdisk -l /dev/sda; parted /dev/sda print; du -sh ~/.hermes; tail ~/.hermes/logs/hermes.log
	git diff HEAD~1 -- . ':!go.sum' | head; git stash; git checkout -- main.go; git rebase main
	grep -rl old . --include=*.go | xargs sed -i 's/old/new/g'; find / -name libssl.so 2>/dev/null
	source ~/.nvm/nvm.sh && nvm use 20; "$(go env GOPATH)/bin/lint" run; echo "${PIPESTATUS[0]}"
	sudo apt-get install -y jq; sudo -n true
	timeout 60 nice -n 5 env CI=1 make test >/dev/null 2>/dev/stderr
	for f in *.go; do gofmt -d "$f"; done
	for i in $(seq 1 30); do curl -sf localhost:3000 && break; sleep 1; done
	for i in {1..100000}; do echo $((i * 2)); done
	while IFS= read -r line; do echo "${line%%:*}"; done < list.txt
	n=0; until [ $((n++)) -ge 3 ]; do [[ -f ready && $n =~ ^[0-9]+$ ]] && break; done
	case "$(uname)" in Darwin) open . ;; *) xdg-open . ;; esac
	retry() { "$@" || "$@"; }; retry make test
	walk() { for d in "$1"/*; do walk "$d" | sort; done; }; walk .
	diff <(sort a) <(sort b); export PATH="$HOME/go/bin:$PATH"; set -euo pipefail
	cd "$(git rev-parse --show-toplevel)" && (cd web && npm test)
	tmux new -d -s dev 'npm run dev'; tmux send-keys -t dev C-c; tmux capture-pane -p
	hermes --version; hermes --help; hermes tools list --json; hermes config get model
	hermes profile list; hermes snapshot create; hermes worktree prune; hermes doctor; hermes status; hermes logs -n 5; hermes config show
	hermes mcp; hermes mcp list --json; hermes mcp test x; hermes mcp add --help
	hermes kanban; hermes kanban --board ops list --status ready; hermes kanban boards show; hermes kanban create --help; hermes skills view kanban
	hermes chat -q "Summarize main.go" -Q
`

func TestQuotedDataIsNotACommand(t *testing.T) { newDesk(t).passes(lines(quotedData)...) }

func TestDailyWorkIsNotAskedAbout(t *testing.T) { newDesk(t).passes(lines(dailyWork)...) }

// A window that is started from an icon works in the home folder, right above the guarded ones.
func TestWorkInTheHomeFolderIsNotAskedAbout(t *testing.T) {
	d := newDesk(t)
	d.dir = d.home
	d.passes(lines(`
		ls -A; du -sh * .[a-z]*; cat *.txt; git clone ../repo; code .
		rg TODO; grep -r TODO project; grep -r --include='*.go' TODO .
		find . -name '*.pdf' | xargs -I{} cp {} papers/
		tar xf photos.tar; unzip photos.zip; mv Downloads/report.pdf .; cp project/main.go ~
		npm run build; rm notes.txt
	`)...)
}
