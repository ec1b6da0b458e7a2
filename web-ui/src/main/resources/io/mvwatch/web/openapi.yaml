openapi: 3.1.0
info:
  title: mvwatch
  version: '1'
  description: >-
    What the agent knows, served from its last snapshot. Times are in ISO 8601. Every POST needs the header
    Content-Type: application/json, and is rate-limited. Answers may gain fields.
servers:
  - url: /api/v1
security: [{}, basic: [], bearer: []]
paths:
  /status:
    get:
      summary: Counts by status, and how well each server is seen
      responses:
        '200':
          description: The state of the agent
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AgentStatus'}
        default: {$ref: '#/components/responses/Problem'}
  /views:
    get:
      summary: The views, worst first
      parameters:
        - $ref: '#/components/parameters/q'
        - $ref: '#/components/parameters/server'
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/status'
        - $ref: '#/components/parameters/kind'
        - $ref: '#/components/parameters/code'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      views: {type: array, items: {$ref: '#/components/schemas/View'}}
                      servers: {type: array, items: {$ref: '#/components/schemas/Server'}}
        default: {$ref: '#/components/responses/Problem'}
  /view:
    get:
      summary: All that is known of the view given by database and name
      parameters:
        - $ref: '#/components/parameters/server'
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/name'
      responses:
        '200':
          description: The view
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ViewDetail'}
        default: {$ref: '#/components/responses/Problem'}
  /lineage:
    get:
      summary: The pipelines as graphs, worst first
      parameters:
        - $ref: '#/components/parameters/server'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      pipelines: {type: array, items: {$ref: '#/components/schemas/Graph'}}
        default: {$ref: '#/components/responses/Problem'}
  /findings:
    get:
      summary: Open and resolved findings; those of dropped views too
      parameters:
        - $ref: '#/components/parameters/state'
        - $ref: '#/components/parameters/q'
        - {name: from, in: query, description: Only those that were open on this day (UTC) or later, schema: {type: string, format: date}}
        - {name: to, in: query, description: Only those that were open on this day or earlier, schema: {type: string, format: date}}
        - $ref: '#/components/parameters/severity'
        - $ref: '#/components/parameters/code'
        - $ref: '#/components/parameters/server'
        - $ref: '#/components/parameters/database'
        - $ref: '#/components/parameters/name'
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      findings: {type: array, items: {$ref: '#/components/schemas/PastFinding'}}
        default: {$ref: '#/components/responses/Problem'}
  /rounds:
    get:
      summary: The rounds of audits, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      rounds: {type: array, items: {$ref: '#/components/schemas/Round'}}
        default: {$ref: '#/components/responses/Problem'}
  /silences:
    get:
      summary: The silences in force
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      silences: {type: array, items: {$ref: '#/components/schemas/Silence'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Silence a view, or one code on it
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [database, name, minutes, reason]
              properties:
                server: {type: string, description: Needed if the agent has several}
                database: {type: string}
                name: {type: string}
                code: {$ref: '#/components/schemas/Code'}
                minutes: {type: integer, minimum: 1, maximum: 129600}
                reason: {type: string, maxLength: 500}
      responses:
        '201':
          description: The silence
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Silence'}
        default: {$ref: '#/components/responses/Problem'}
  /silences/{id}/end:
    post:
      summary: End a silence now
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The silence that ended
          content:
            application/json:
              schema: {properties: {id: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /acceptances:
    get:
      summary: The differences that were accepted through the dashboard or this API, oldest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      acceptances: {type: array, items: {$ref: '#/components/schemas/Acceptance'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Accept the difference of an open finding, in its present range and size
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [finding, reason]
              properties:
                finding: {type: integer, description: The finding's id}
                reason: {type: string, maxLength: 500}
                rows: {type: integer, description: 'The rows that you saw; if the difference has changed since, the answer is 409'}
                keys: {type: integer, description: Likewise the keys}
      responses:
        '201':
          description: The acceptance
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Acceptance'}
        default: {$ref: '#/components/responses/Problem'}
  /acceptances/{id}/end:
    post:
      summary: Take an acceptance back, which opens its difference again
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The acceptance that ended
          content:
            application/json:
              schema: {properties: {id: {type: integer}}}
        default: {$ref: '#/components/responses/Problem'}
  /audits:
    post:
      summary: Compare a view's target again, over a range or all history
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [database, name]
              properties:
                server: {type: string, description: Needed if the agent has several}
                database: {type: string}
                name: {type: string}
                from: {type: string, format: date-time}
                to: {type: string, format: date-time}
      responses:
        '202':
          description: The audit, to be followed by its id
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Audit'}
        default: {$ref: '#/components/responses/Problem'}
  /audits/{id}:
    get:
      summary: The progress of an audit
      parameters:
        - $ref: '#/components/parameters/id'
      responses:
        '200':
          description: The audit
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Audit'}
        default: {$ref: '#/components/responses/Problem'}
  /reports:
    get:
      summary: The stored reports, newest first
      parameters:
        - $ref: '#/components/parameters/offset'
        - $ref: '#/components/parameters/limit'
      responses:
        '200':
          description: One page
          content:
            application/json:
              schema:
                allOf:
                  - $ref: '#/components/schemas/Paged'
                  - properties:
                      reports: {type: array, items: {$ref: '#/components/schemas/Report'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      summary: Make a report now; it is not sent to receivers
      responses:
        '201':
          description: The report
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Report'}
        default: {$ref: '#/components/responses/Problem'}
  /reports/{id}:
    get:
      summary: Download a report
      parameters:
        - $ref: '#/components/parameters/id'
        - {name: format, in: query, schema: {enum: [html, markdown, json], default: json}}
      responses:
        '200':
          description: The file
          content: {text/html: {}, text/markdown: {}, application/json: {}}
        default: {$ref: '#/components/responses/Problem'}
  /openapi.yaml:
    get:
      summary: This description
      responses:
        '200':
          description: The file
          content: {application/yaml: {}}
components:
  securitySchemes:
    basic: {type: http, scheme: basic}
    bearer: {type: http, scheme: bearer}
  responses:
    Problem:
      description: Why the request was not served
      content:
        application/json:
          schema: {properties: {error: {type: string}}}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: integer}}
    offset: {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 5000, default: 1000}}
    q: {name: q, in: query, description: 'Words that must all occur in names, labels or findings', schema: {type: string}}
    server: {name: server, in: query, schema: {type: string}}
    database: {name: database, in: query, schema: {type: string}}
    name: {name: name, in: query, schema: {type: string}}
    state: {name: state, in: query, schema: {enum: [open, resolved, all], default: open}}
    status: {name: status, in: query, schema: {$ref: '#/components/schemas/Status'}}
    kind: {name: kind, in: query, schema: {$ref: '#/components/schemas/Kind'}}
    code: {name: code, in: query, schema: {$ref: '#/components/schemas/Code'}}
    severity: {name: severity, in: query, schema: {$ref: '#/components/schemas/Severity'}}
  schemas:
    Status: {enum: [failing, at-risk, unverified, healthy]}
    Severity: {enum: [critical, warning, info]}
    Kind: {enum: [incremental, refreshable, queue]}
    Code:
      enum: [populate-gap, missing-rows, surplus-rows, value-mismatch, unmergeable-aggregate, key-mismatch, block-dependent,
             schema-drift, broken-view, duplicate-view, stale-join, view-errors, insert-overhead, kafka-stalled, kafka-lag,
             refresh-failed, refresh-missed, growth-anomaly, projection-gap]
    ReasonCode:
      enum: [not-compared-yet, no-rows, not-stored, not-repeatable, unsupported, definition, access, retention, unsettled, limit,
             methods-disagree, ignored, error, null]
    Paged:
      properties:
        total: {type: integer}
        next: {type: [integer, 'null'], description: The offset of the next page}
    Counts:
      properties:
        failing: {type: integer}
        atRisk: {type: integer}
        unverified: {type: integer}
        healthy: {type: integer}
    ViewId:
      properties:
        server: {type: string}
        database: {type: string}
        name: {type: string}
    Omission:
      properties:
        kind: {enum: [range, column, check, method, accepted]}
        what: {type: string}
        why: {type: string}
        codes: {type: array, items: {$ref: '#/components/schemas/Code'}, description: 'For a check, the findings that were not looked for; may be absent'}
    Range:
      properties:
        from: {type: string, format: date-time}
        to: {type: string, format: date-time, description: The first instant after the range}
    Server:
      properties:
        name: {type: string}
        version: {type: [string, 'null']}
        interval: {type: string, format: duration}
        lastRound: {type: [string, 'null'], format: date-time}
        roundDuration: {type: string, format: duration}
        blind: {type: [object, 'null'], description: Since when and why it cannot be read}
        pausedUntil: {type: [string, 'null'], format: date-time}
        paused: {type: boolean, description: It is outside its hours and gets no query}
        busy: {type: boolean}
        deadNodes: {type: array, items: {type: string}}
        leftOut: {type: array, items: {$ref: '#/components/schemas/Omission'}}
        reachable: {type: boolean}
        stale: {type: boolean}
    AgentStatus:
      properties:
        views: {$ref: '#/components/schemas/Counts'}
        servers: {type: array, items: {$ref: '#/components/schemas/Server'}}
        storeProblem: {type: [string, 'null']}
        warnings: {type: array, items: {type: string}, description: Problems with the configuration or the data directory}
    Finding:
      properties:
        id: {type: integer}
        code: {$ref: '#/components/schemas/Code'}
        severity: {$ref: '#/components/schemas/Severity'}
        subject: {type: string}
        summary: {type: string}
        cause: {type: [string, 'null']}
        evidence: {type: object}
        advice: {type: string}
        repair: {type: array, items: {type: string}}
        repairCommand: {type: [string, 'null'], description: The mvwatch command that repairs it}
        since: {type: string, format: date-time}
    OpenFinding:
      allOf: [{$ref: '#/components/schemas/Finding'}]
      properties:
        held: {type: boolean, description: It stands as last seen and nothing has shown that it is gone}
        expired: {type: boolean, description: Its ranges can no longer be compared so it stays until it is accepted}
        differingRanges: {type: array, items: {$ref: '#/components/schemas/Range'}, description: Those that differed and have not agreed since}
        silencedUntil: {type: [string, 'null'], format: date-time}
    PastFinding:
      allOf: [{$ref: '#/components/schemas/Finding'}]
      properties:
        view: {$ref: '#/components/schemas/ViewId'}
        resolvedAt: {type: [string, 'null'], format: date-time}
        resolution: {enum: [fixed, accepted, superseded, ignored, unwatched, null]}
    View:
      allOf: [{$ref: '#/components/schemas/ViewId'}]
      properties:
        status: {$ref: '#/components/schemas/Status'}
        reason: {type: [string, 'null'], description: Why its data was not compared}
        reasonCode: {$ref: '#/components/schemas/ReasonCode'}
        nextStep: {type: [string, 'null'], description: A sentence; SQL may follow on further lines}
        method: {enum: [replay, server, none]}
        coverage: {type: number, description: The share of history that was compared key by key}
        totalled: {type: number, description: The share whose totals were compared}
        verifiedAt: {type: [string, 'null'], format: date-time}
        kind: {$ref: '#/components/schemas/Kind'}
        sources: {type: array, items: {type: string}}
        target: {type: [string, 'null']}
        labels: {type: object}
        findings: {type: array, items: {$ref: '#/components/schemas/OpenFinding'}}
    Slice:
      properties:
        range: {type: [object, 'null']}
        state: {enum: [agrees, differs, totals-agree, not-checked, unsettled, cannot-check]}
        sourceRows: {type: integer}
        expectedRows: {type: integer}
        actualRows: {type: integer}
        checkedAt: {type: [string, 'null'], format: date-time}
        differingColumns: {type: array, items: {type: string}}
    Refresh:
      properties:
        attemptedAt: {type: string, format: date-time}
        durationMillis: {type: [integer, 'null']}
        failed: {type: boolean}
    Change:
      properties:
        table: {type: string}
        seenAt: {type: string, format: date-time}
        diff: {type: array, items: {type: string}}
    ViewDetail:
      allOf: [{$ref: '#/components/schemas/View'}]
      properties:
        pipeline: {type: object, description: Its tables and DDL and the query that reads its target}
        slices: {type: array, items: {$ref: '#/components/schemas/Slice'}}
        leftOut: {type: array, items: {$ref: '#/components/schemas/Omission'}}
        failingUpstream: {type: array, items: {type: string}}
        consumer: {type: [object, 'null']}
        refresh: {type: [object, 'null']}
        refreshes: {type: array, items: {$ref: '#/components/schemas/Refresh'}}
        changes: {type: array, items: {$ref: '#/components/schemas/Change'}}
    Node:
      properties:
        name: {type: string, description: 'database.table, with the database in backquotes if it holds a dot'}
        database: {type: string}
        table: {type: string}
        view: {type: [object, 'null'], description: Null for a table}
        status: {type: [string, 'null']}
        detail: {type: string}
        affected: {type: boolean, description: Rows of a failing view reach it}
    Edge:
      properties:
        from: {type: string}
        to: {type: string}
        link: {enum: [rows, join, depends]}
        kind: {enum: [source, lookup, target, waits-for, reads, forwards]}
    Graph:
      properties:
        nodes: {type: array, items: {$ref: '#/components/schemas/Node'}}
        edges: {type: array, items: {$ref: '#/components/schemas/Edge'}}
    Round:
      properties:
        server: {type: string}
        startedAt: {type: string, format: date-time}
        duration: {type: string, format: duration}
        views: {$ref: '#/components/schemas/Counts'}
        problem: {type: [string, 'null']}
    Silence:
      properties:
        id: {type: integer}
        view: {$ref: '#/components/schemas/ViewId'}
        code: {type: [string, 'null']}
        reason: {type: string}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
    Acceptance:
      properties:
        id: {type: integer}
        view: {$ref: '#/components/schemas/ViewId'}
        finding: {type: integer}
        createdAt: {type: string, format: date-time}
        difference:
          properties:
            code: {$ref: '#/components/schemas/Code'}
            subject: {type: [string, 'null']}
            range: {type: [object, 'null']}
            rows: {type: [integer, 'null']}
            keys: {type: [integer, 'null']}
            columns: {type: array, items: {type: string}}
            slices: {type: array, items: {type: object}, description: Each range that differed and by how many rows}
            reason: {type: string}
    Audit:
      properties:
        id: {type: integer}
        view: {$ref: '#/components/schemas/ViewId'}
        state: {enum: [queued, running, done, failed]}
        progress: {type: number}
        message: {type: string}
        updatedAt: {type: string, format: date-time}
    Report:
      properties:
        type: {type: string}
        id: {type: integer}
        schedule: {type: string}
        createdAt: {type: string, format: date-time}
        views: {$ref: '#/components/schemas/Counts'}
        opened: {type: integer}
        resolved: {type: integer}
        stillOpen: {type: integer}
