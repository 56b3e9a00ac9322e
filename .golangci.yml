version: "2"

run:
  build-tags: [browser]

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    misspell:
      locale: UK
      mode: restricted # comments only: other people's APIs say Color
    nolintlint:
      require-explanation: true
      require-specific: true
    # Who may import what; docs/architecture.md gives the reasons.
    depguard:
      rules:
        configs:
          files: ["${config-path}/configs/**", "!$test"]
          list-mode: lax
          allow: [hanoibot/configs]
          deny:
            - { pkg: hanoibot, desc: configs imports nothing from the project }
        driver:
          files: ["${config-path}/driver/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: hanoibot, desc: driver imports nothing from the project }
        back-ends:
          files: ["**/driver/*/**", "!$test"]
          list-mode: lax
          allow: [hanoibot/driver, hanoibot/configs]
          deny:
            - { pkg: hanoibot, desc: "a back end imports only driver, its siblings and configs" }
        planner:
          files: ["**/planner/**", "!$test"]
          list-mode: lax
          allow: [hanoibot/planner, hanoibot/driver$, hanoibot/configs$]
          deny:
            - { pkg: hanoibot, desc: the planner imports only driver and configs }
            - { pkg: os, desc: the planner does no I/O }
            - { pkg: net, desc: the planner does no I/O }
        sim:
          files: ["**/sim/**", "!$test"]
          list-mode: lax
          allow: [hanoibot/sim, hanoibot/driver$, hanoibot/configs$]
          deny:
            - { pkg: hanoibot, desc: "the simulator is the judge, and shares nothing with the planner or a back end" }
        examples:
          files: ["${config-path}/examples/**"]
          list-mode: lax
          deny:
            - { pkg: hanoibot/internal, desc: an example uses only what another module can import }
        bound:
          files: ["**/internal/bench/bound/**", "!$test"]
          list-mode: lax
          allow: [hanoibot/configs$, hanoibot/planner/puzzle$]
          deny:
            - { pkg: hanoibot, desc: the bound is worked out apart from the planner }
        assemble:
          files: ["**/internal/control/assemble/**", "!$test"]
          list-mode: lax
          allow: [hanoibot/driver, hanoibot/sim, hanoibot/configs$]
          deny:
            - { pkg: hanoibot, desc: "assemble imports only the drivers, the simulator and configs" }

formatters:
  enable: [gofmt, goimports]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
