# Alerts for mvwatch. docs/alerts.md explains them; test them with: promtool test rules rules/alerts.test.yaml
# Runbook links begin with the external label mvwatch_docs: the address at which your team reads docs/.
groups:
  # The agent confirms a finding before it reports it, so these rules do not wait. Each alert keeps the
  # finding's severity and the view's configured labels.
  - name: mvwatch-findings
    rules:
      - alert: MvwatchRowsMissing
        expr: mvwatch_view_findings{code=~"populate-gap|missing-rows", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} is missing rows'
          description: Source rows never reached the target.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchRowsInSurplus
        expr: mvwatch_view_findings{code="surplus-rows", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} has surplus rows'
          description: The target counts more than its source explains.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchValuesDiffer
        expr: mvwatch_view_findings{code="value-mismatch", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} holds wrong values'
          description: Keys and counts agree with the source, but values do not.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchDefinitionFlawed
        expr: mvwatch_view_findings{code=~"unmergeable-aggregate|key-mismatch|block-dependent|duplicate-view", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} has a flawed definition'
          description: What the view writes does not add up to what its query means.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchSchemaDrifted
        expr: mvwatch_view_findings{code="schema-drift", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} no longer fits its tables'
          description: Names, types or ranges of source, view and target do not fit.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchViewBroken
        expr: mvwatch_view_findings{code=~"broken-view|view-errors", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} cannot write'
          description: The view is not triggered, or it throws.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchJoinStale
        expr: mvwatch_view_findings{code="stale-join", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} holds stale joined values'
          description: A joined table or dictionary changed after rows were enriched.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchInsertsSlowed
        expr: mvwatch_view_findings{code="insert-overhead", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} slows inserts'
          description: The view takes a large share of the time of inserts into its source.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchKafkaStalled
        expr: mvwatch_view_findings{code="kafka-stalled", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} has stopped consuming'
          description: No messages are being committed.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchKafkaLagging
        expr: mvwatch_view_findings{code="kafka-lag", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} is falling behind'
          description: Messages arrive faster than they are consumed.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchRefreshFailed
        expr: mvwatch_view_findings{code="refresh-failed", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} failed to refresh'
          description: The last refresh threw, so the target is out of date.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchRefreshMissed
        expr: mvwatch_view_findings{code="refresh-missed", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} missed a refresh'
          description: A refresh is overdue or stopped.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'
      - alert: MvwatchStorageAnomaly
        expr: mvwatch_view_findings{code=~"growth-anomaly|projection-gap", severity!="info", silenced="false"} > 0
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} has an unusual target'
          description: The target no longer grows in step with its source, or its parts lack a projection.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/findings.md#{{ $labels.code }}'

  - name: mvwatch-agent
    rules:
      - alert: MvwatchAgentDown
        expr: up{job="mvwatch"} == 0 or absent(up{job="mvwatch"})
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'The mvwatch agent is down'
          description: Prometheus cannot scrape the agent, so no view is being watched.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchagentdown'
      - alert: MvwatchAgentBlind
        expr: mvwatch_server_reachable == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'mvwatch cannot read {{ $labels.server }}'
          description: Its findings stand as last seen, and new faults go unnoticed.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchagentblind'
      - alert: MvwatchNodeUnreachable
        expr: mvwatch_server_unreachable_nodes > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'mvwatch cannot read part of {{ $labels.server }}'
          description: What those nodes hold is not verified.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchnodeunreachable'
      - alert: MvwatchAgentStale
        expr: mvwatch_round_age_seconds > 3 * mvwatch_round_interval_seconds + 30 and mvwatch_server_reachable == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'mvwatch has not finished a round on {{ $labels.server }}'
          description: What the agent reports is more than three intervals old.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchagentstale'
      - alert: MvwatchVerificationStale
        expr: mvwatch_view_verification_age_seconds > 6 * 3600 and on (job, instance, server) mvwatch_server_reachable == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} is no longer verified'
          description: Its data was last compared more than six hours ago.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchverificationstale'
      # Without reason_code, so that the hour goes on when the reason changes.
      - alert: MvwatchViewUnverified
        expr: >-
          max without (reason_code, silenced) (mvwatch_view_unverified{silenced="false"})
          and ignoring (status) mvwatch_view_status{status="unverified"} == 1
          and on (job, instance, server) mvwatch_server_reachable == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.database }}.{{ $labels.view }} stays unverified'
          description: Nothing has vouched for its data for an hour. Its page gives the reason and a next step.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchviewunverified'
      - alert: MvwatchAgentWarning
        expr: mvwatch_warnings > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: 'mvwatch has a problem with its configuration or its data directory'
          description: A reload failed, a pattern or receiver matches nothing, or history was lost.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchagentwarning'
      - alert: MvwatchStoreFailing
        expr: mvwatch_store_writable == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: 'mvwatch cannot save its history'
          description: New findings are shown, but not stored or sent to receivers.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchstorefailing'
      - alert: MvwatchNotificationsStuck
        expr: mvwatch_notifications_pending > 0
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: 'mvwatch cannot notify {{ $labels.receiver }}'
          description: Messages have waited for half an hour.
          runbook_url: '{{ or $externalLabels.mvwatch_docs "docs" }}/alerts.md#mvwatchnotificationsstuck'
