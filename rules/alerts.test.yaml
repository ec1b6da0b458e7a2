rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy agent, notes and silenced findings raise nothing
    interval: 1m
    input_series:
      - series: 'up{job="mvwatch"}'
        values: 1x10 0 0 1x50
      - series: 'mvwatch_server_reachable{server="main"}'
        values: 1x20 0 0 1x40
      - series: 'mvwatch_round_age_seconds{server="main"}'
        values: 50x60
      - series: 'mvwatch_round_interval_seconds{server="main"}'
        values: 60x60
      - series: 'mvwatch_view_verification_age_seconds{server="main", database="shop", view="daily_mv"}'
        values: 50x60
      - series: 'mvwatch_store_writable'
        values: 1x60
      - series: 'mvwatch_notifications_pending{receiver="team"}'
        values: 0x10 3x5 0x45
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="populate-gap", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="missing-rows", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="surplus-rows", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="surplus-rows", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="value-mismatch", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="value-mismatch", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="unmergeable-aggregate", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="duplicate-view", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="schema-drift", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="schema-drift", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="broken-view", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="view-errors", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="stale-join", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="stale-join", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="insert-overhead", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="insert-overhead", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="kafka-stalled", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="kafka-stalled", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="kafka-lag", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="kafka-lag", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="refresh-failed", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="refresh-failed", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="refresh-missed", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="refresh-missed", severity="info", silenced="false"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="growth-anomaly", severity="critical", silenced="true"}'
        values: 1x60
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="projection-gap", severity="info", silenced="false"}'
        values: 1x60
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[1h])
        eval_time: 1h
        exp_samples: []

  - name: every code fires its alert at once, and ends with its finding
    interval: 1m
    external_labels: {mvwatch_docs: 'https://git.example/mvwatch/docs'}
    input_series:
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="populate-gap", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="missing-rows", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="surplus-rows", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="value-mismatch", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="unmergeable-aggregate", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="key-mismatch", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="block-dependent", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="duplicate-view", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="schema-drift", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="broken-view", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="view-errors", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="stale-join", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="insert-overhead", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="kafka-stalled", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="kafka-lag", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="refresh-failed", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="refresh-missed", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="growth-anomaly", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
      - series: 'mvwatch_view_findings{database="shop", view="daily_mv", code="projection-gap", severity="critical", silenced="false", team="growth"}'
        values: 1 1 stale
    alert_rule_test:
      - alertname: MvwatchRowsMissing
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: populate-gap, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv is missing rows
              description: Source rows never reached the target.
              runbook_url: https://git.example/mvwatch/docs/findings.md#populate-gap
          - exp_labels: {database: shop, view: daily_mv, code: missing-rows, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv is missing rows
              description: Source rows never reached the target.
              runbook_url: https://git.example/mvwatch/docs/findings.md#missing-rows
      - alertname: MvwatchRowsInSurplus
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: surplus-rows, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has surplus rows
              description: The target counts more than its source explains.
              runbook_url: https://git.example/mvwatch/docs/findings.md#surplus-rows
      - alertname: MvwatchValuesDiffer
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: value-mismatch, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv holds wrong values
              description: Keys and counts agree with the source, but values do not.
              runbook_url: https://git.example/mvwatch/docs/findings.md#value-mismatch
      - alertname: MvwatchDefinitionFlawed
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: unmergeable-aggregate, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has a flawed definition
              description: What the view writes does not add up to what its query means.
              runbook_url: https://git.example/mvwatch/docs/findings.md#unmergeable-aggregate
          - exp_labels: {database: shop, view: daily_mv, code: key-mismatch, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has a flawed definition
              description: What the view writes does not add up to what its query means.
              runbook_url: https://git.example/mvwatch/docs/findings.md#key-mismatch
          - exp_labels: {database: shop, view: daily_mv, code: block-dependent, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has a flawed definition
              description: What the view writes does not add up to what its query means.
              runbook_url: https://git.example/mvwatch/docs/findings.md#block-dependent
          - exp_labels: {database: shop, view: daily_mv, code: duplicate-view, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has a flawed definition
              description: What the view writes does not add up to what its query means.
              runbook_url: https://git.example/mvwatch/docs/findings.md#duplicate-view
      - alertname: MvwatchSchemaDrifted
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: schema-drift, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv no longer fits its tables
              description: Names, types or ranges of source, view and target do not fit.
              runbook_url: https://git.example/mvwatch/docs/findings.md#schema-drift
      - alertname: MvwatchViewBroken
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: broken-view, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv cannot write
              description: The view is not triggered, or it throws.
              runbook_url: https://git.example/mvwatch/docs/findings.md#broken-view
          - exp_labels: {database: shop, view: daily_mv, code: view-errors, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv cannot write
              description: The view is not triggered, or it throws.
              runbook_url: https://git.example/mvwatch/docs/findings.md#view-errors
      - alertname: MvwatchJoinStale
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: stale-join, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv holds stale joined values
              description: A joined table or dictionary changed after rows were enriched.
              runbook_url: https://git.example/mvwatch/docs/findings.md#stale-join
      - alertname: MvwatchInsertsSlowed
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: insert-overhead, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv slows inserts
              description: The view takes a large share of the time of inserts into its source.
              runbook_url: https://git.example/mvwatch/docs/findings.md#insert-overhead
      - alertname: MvwatchKafkaStalled
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: kafka-stalled, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has stopped consuming
              description: No messages are being committed.
              runbook_url: https://git.example/mvwatch/docs/findings.md#kafka-stalled
      - alertname: MvwatchKafkaLagging
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: kafka-lag, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv is falling behind
              description: Messages arrive faster than they are consumed.
              runbook_url: https://git.example/mvwatch/docs/findings.md#kafka-lag
      - alertname: MvwatchRefreshFailed
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: refresh-failed, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv failed to refresh
              description: The last refresh threw, so the target is out of date.
              runbook_url: https://git.example/mvwatch/docs/findings.md#refresh-failed
      - alertname: MvwatchRefreshMissed
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: refresh-missed, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv missed a refresh
              description: A refresh is overdue or stopped.
              runbook_url: https://git.example/mvwatch/docs/findings.md#refresh-missed
      - alertname: MvwatchStorageAnomaly
        eval_time: 0m
        exp_alerts:
          - exp_labels: {database: shop, view: daily_mv, code: growth-anomaly, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has an unusual target
              description: The target no longer grows in step with its source, or its parts lack a projection.
              runbook_url: https://git.example/mvwatch/docs/findings.md#growth-anomaly
          - exp_labels: {database: shop, view: daily_mv, code: projection-gap, severity: critical, silenced: 'false', team: growth}
            exp_annotations:
              summary: shop.daily_mv has an unusual target
              description: The target no longer grows in step with its source, or its parts lack a projection.
              runbook_url: https://git.example/mvwatch/docs/findings.md#projection-gap
    promql_expr_test:
      - expr: ALERTS{code!=""}
        eval_time: 3m
        exp_samples: []

  - name: a dead agent
    interval: 1m
    input_series:
      - series: 'up{job="mvwatch"}'
        values: 0x10
    alert_rule_test:
      - {alertname: MvwatchAgentDown, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchAgentDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: mvwatch, severity: critical}
            exp_annotations:
              summary: The mvwatch agent is down
              description: Prometheus cannot scrape the agent, so no view is being watched.
              runbook_url: docs/alerts.md#mvwatchagentdown

  - name: an agent that was never scraped
    interval: 1m
    alert_rule_test:
      - {alertname: MvwatchAgentDown, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchAgentDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {job: mvwatch, severity: critical}
            exp_annotations:
              summary: The mvwatch agent is down
              description: Prometheus cannot scrape the agent, so no view is being watched.
              runbook_url: docs/alerts.md#mvwatchagentdown

  - name: a blind agent is not also called stale
    interval: 1m
    input_series:
      - series: 'mvwatch_server_reachable{server="main"}'
        values: 0x30
      - series: 'mvwatch_round_age_seconds{server="main"}'
        values: 0+60x30
      - series: 'mvwatch_round_interval_seconds{server="main"}'
        values: 60x30
      - series: 'mvwatch_view_verification_age_seconds{server="main", database="shop", view="daily_mv"}'
        values: 30000x30
    alert_rule_test:
      - {alertname: MvwatchAgentBlind, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchAgentBlind
        eval_time: 20m
        exp_alerts:
          - exp_labels: {server: main, severity: critical}
            exp_annotations:
              summary: mvwatch cannot read main
              description: Its findings stand as last seen, and new faults go unnoticed.
              runbook_url: docs/alerts.md#mvwatchagentblind
      - {alertname: MvwatchAgentStale, eval_time: 20m, exp_alerts: []}
      - {alertname: MvwatchVerificationStale, eval_time: 20m, exp_alerts: []}

  - name: rounds that do not end
    interval: 1m
    input_series:
      - series: 'mvwatch_server_reachable{server="main"}'
        values: 1x20
      - series: 'mvwatch_round_age_seconds{server="main"}'
        values: 0+60x20
      - series: 'mvwatch_round_interval_seconds{server="main"}'
        values: 60x20
    alert_rule_test:
      - {alertname: MvwatchAgentStale, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchAgentStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: {server: main, severity: warning}
            exp_annotations:
              summary: mvwatch has not finished a round on main
              description: What the agent reports is more than three intervals old.
              runbook_url: docs/alerts.md#mvwatchagentstale

  - name: a view that was verified long ago
    interval: 1m
    input_series:
      - series: 'mvwatch_server_reachable{server="main"}'
        values: 1x20
      - series: 'mvwatch_view_verification_age_seconds{server="main", database="shop", view="daily_mv"}'
        values: 30000x20
    alert_rule_test:
      - {alertname: MvwatchVerificationStale, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchVerificationStale
        eval_time: 16m
        exp_alerts:
          - exp_labels: {server: main, database: shop, view: daily_mv, severity: warning}
            exp_annotations:
              summary: shop.daily_mv is no longer verified
              description: Its data was last compared more than six hours ago.
              runbook_url: docs/alerts.md#mvwatchverificationstale

  - name: a view that stays unverified, for whatever reason, unless it is silenced, failing or on a paused server
    interval: 1m
    input_series:
      - series: 'mvwatch_server_reachable{server="main"}'
        values: 1x70
      - series: 'mvwatch_view_unverified{server="main", database="shop", view="daily_mv", team="a", reason_code="error", silenced="false"}'
        values: 1x30 stale
      - series: 'mvwatch_view_unverified{server="main", database="shop", view="daily_mv", team="a", reason_code="access", silenced="false"}'
        values: _x31 1x39
      - series: 'mvwatch_view_status{server="main", database="shop", view="daily_mv", team="a", status="unverified"}'
        values: 1x70
      - series: 'mvwatch_view_unverified{server="main", database="shop", view="silenced_mv", reason_code="not-stored", silenced="true"}'
        values: 1x70
      - series: 'mvwatch_view_status{server="main", database="shop", view="silenced_mv", status="unverified"}'
        values: 1x70
      - series: 'mvwatch_view_unverified{server="main", database="shop", view="failing_mv", reason_code="definition", silenced="false"}'
        values: 1x70
      - series: 'mvwatch_view_status{server="main", database="shop", view="failing_mv", status="unverified"}'
        values: 0x70
      - series: 'mvwatch_view_unverified{server="paused", database="shop", view="daily_mv", reason_code="error", silenced="false"}'
        values: 1x70
      - series: 'mvwatch_view_status{server="paused", database="shop", view="daily_mv", status="unverified"}'
        values: 1x70
    alert_rule_test:
      - {alertname: MvwatchViewUnverified, eval_time: 59m, exp_alerts: []}
      - {alertname: MvwatchAgentBlind, eval_time: 61m, exp_alerts: []}
      - alertname: MvwatchViewUnverified
        eval_time: 61m
        exp_alerts:
          - exp_labels: {server: main, database: shop, view: daily_mv, team: a, severity: warning}
            exp_annotations:
              summary: shop.daily_mv stays unverified
              description: Nothing has vouched for its data for an hour. Its page gives the reason and a next step.
              runbook_url: docs/alerts.md#mvwatchviewunverified

  - name: a reload that failed
    interval: 1m
    input_series:
      - series: 'mvwatch_warnings'
        values: 1x20
    alert_rule_test:
      - {alertname: MvwatchAgentWarning, eval_time: 14m, exp_alerts: []}
      - alertname: MvwatchAgentWarning
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: mvwatch has a problem with its configuration or its data directory
              description: A reload failed, a pattern or receiver matches nothing, or history was lost.
              runbook_url: docs/alerts.md#mvwatchagentwarning

  - name: a full disk
    interval: 1m
    input_series:
      - series: 'mvwatch_store_writable'
        values: 0x10
    alert_rule_test:
      - {alertname: MvwatchStoreFailing, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchStoreFailing
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: mvwatch cannot save its history
              description: New findings are shown, but not stored or sent to receivers.
              runbook_url: docs/alerts.md#mvwatchstorefailing

  - name: a receiver that is down
    interval: 1m
    input_series:
      - series: 'mvwatch_notifications_pending{receiver="team"}'
        values: 2x40
    alert_rule_test:
      - {alertname: MvwatchNotificationsStuck, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchNotificationsStuck
        eval_time: 31m
        exp_alerts:
          - exp_labels: {receiver: team, severity: warning}
            exp_annotations:
              summary: mvwatch cannot notify team
              description: Messages have waited for half an hour.
              runbook_url: docs/alerts.md#mvwatchnotificationsstuck

  - name: a node that does not answer
    interval: 1m
    input_series:
      - series: 'mvwatch_server_unreachable_nodes{server="main"}'
        values: 1x10
    alert_rule_test:
      - {alertname: MvwatchNodeUnreachable, eval_time: 4m, exp_alerts: []}
      - alertname: MvwatchNodeUnreachable
        eval_time: 6m
        exp_alerts:
          - exp_labels: {server: main, severity: warning}
            exp_annotations:
              summary: mvwatch cannot read part of main
              description: What those nodes hold is not verified.
              runbook_url: docs/alerts.md#mvwatchnodeunreachable
