# Alerts on the meters of BatonMetrics. List this file under rule_files in prometheus.yml.
# "page" is for what stops writes or has lost them, and "ticket" for what can wait until the morning.
# The thresholds for queues suit work that is due within minutes. Change them for queues that differ.
groups:
  - name: baton-server
    rules:
      - alert: BatonDataLost
        expr: sum by (job) (increase(baton_data_losses_total[15m])) > 0
        labels:
          severity: page
        annotations:
          summary: "The server of {{ $labels.job }} has lost acknowledged writes, or may have"
          description: "Ledgers and inventories that lost writes refuse more until someone accepts that. The application's log says what was seen."

      - alert: BatonDown
        expr: baton_connection_state{status="down"} == 1
        # Longer than a failover takes.
        for: 1m
        labels:
          severity: page
        annotations:
          summary: "No server takes the writes of {{ $labels.job }} on {{ $labels.instance }}"
          description: "Every lock, limit and send fails, unless it has an outage policy. Run baton doctor."

      - alert: BatonWritesFailing
        expr: |
          max by (job, reason) (avg_over_time(
            baton_connection_problem{reason=~"unavailable|writes_refused|misconfigured|replica_missing|slot_stuck"}[2m]
          )) >= 0.5
        for: 1m
        labels:
          severity: page
        annotations:
          summary: "Some writes of {{ $labels.job }} fail: {{ $labels.reason }}"
          description: "That has been so for half of the last two minutes. Run baton doctor."

      - alert: BatonDegraded
        expr: |
          max by (job, reason) (
            baton_connection_problem{reason!~"unavailable|writes_refused|misconfigured|replica_missing|slot_stuck|closed"}
          ) == 1
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: "Baton is slower or less safe than it could be in {{ $labels.job }}: {{ $labels.reason }}"
          description: "Run baton doctor, which says what to change."

      - alert: BatonOutcomeUnknown
        # An operation's series appears at 1, which increase() does not see. The second line does.
        expr: |
          count by (job, operation) (
            increase(baton_calls_seconds_count{outcome="unknown"}[15m]) > 0
            or baton_calls_seconds_count{outcome="unknown"} unless baton_calls_seconds_count{outcome="unknown"} offset 15m
          )
        labels:
          severity: ticket
        annotations:
          summary: "A call of {{ $labels.operation }} in {{ $labels.job }} may or may not have happened"
          description: "Its caller got OutcomeUnknownException. Check that it was repeated with the same id, or reconciled."

      - alert: BatonLeaseLost
        expr: sum by (job) (increase(baton_lock_lost_total[15m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: "A holder in {{ $labels.job }} has lost its lock while it worked"
          description: "Its work may have been cut short or done twice. Look for a long pause, an outage or a forced release."

  - name: baton-queues
    rules:
      - alert: BatonQueueBehind
        expr: |
          max by (job, queue) (baton_queue_lag_seconds) > 300
          unless max by (job, queue) (baton_queue_paused) == 1
        for: 10m
        labels:
          severity: ticket
        annotations:
          summary: "The oldest message of {{ $labels.queue }} has been due for {{ $value | humanizeDuration }}"
          description: "Its workers are too few or too slow, or one of its groups is paused or at its cap."

      - alert: BatonQueueWithoutWorkers
        expr: |
          max by (job, queue) (baton_queue_messages{state="ready"}) > 0
          and max by (job, queue) (baton_queue_workers) == 0
        for: 5m
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.queue }} has {{ $value }} messages due, and no worker"
          description: "Start its workers. Consumers that poll are not listed as workers, so leave their queues out of this rule."

      - alert: BatonQueueLeftPaused
        expr: max by (job, queue) (baton_queue_paused) == 1
        for: 1h
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.queue }} has been paused for an hour"
          description: "It delivers nothing until it is resumed, in the console or with baton queues resume."

      - alert: BatonDeadLetters
        expr: |
          max by (job, queue) (baton_queue_messages{state="dead"})
          - min by (job, queue) (min_over_time(baton_queue_messages{state="dead"}[15m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.queue }} has {{ $value }} new dead letters"
          description: "The console groups them by cause. Redrive them once that is mended."

      - alert: BatonScheduleStopped
        expr: max by (job, queue) (baton_queue_schedules{state="stopped"}) > 0
        for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "A schedule of {{ $labels.queue }} sends nothing"
          description: "No running instance declares it. Deploy one that does, or remove the schedule."

      - alert: BatonHandlerTimeouts
        expr: sum by (job, queue) (increase(baton_queue_timeouts_total[15m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: "A handler of {{ $labels.queue }} has outlasted its timeout"
          description: "The message's last error has the stack at which it hung."

      - alert: BatonStaleSettlements
        expr: sum by (job, queue) (increase(baton_queue_settlements_seconds_count{outcome="stale"}[15m])) > 0
        labels:
          severity: ticket
        annotations:
          summary: "A message of {{ $labels.queue }} may have been handled twice"
          description: "Its consumer settled it after its visibility timeout. Extend the delivery, or lengthen that timeout."
