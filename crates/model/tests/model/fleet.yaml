asyncapi: 3.0.0
info:
  title: "Fleet: Dispatch"
  version: 2.1
  description: Sends vans on their way.
servers:
  live:
    host: broker.example.com:5672
    protocol: amqp
channels:
  position:
    address: vans/{region}/{van}/position
    parameters:
      region:
        $ref: '#/components/parameters/region'
      van: {}
    messages:
      fix:
        payload:
          $ref: ./schemas/fix.json
  engine:
    address: vans.engine.on
    bindings: &amqp
      amqp:
        is: routingKey
        exchange: { name: telemetry, type: topic }
  jobs:
    $ref: '#/components/channels/job~1s'
  replies:
    address: null
  logs:
    address: log.#
    messages:
      line:
        payload: { $id: line, definitions: { a: {} }, items: { $ref: '#/definitions/a' } }
operations:
  follow:
    action: receive
    channel:
      $ref: '#/channels/position'
  read:
    action: receive
    channel:
      $ref: '#/channels/logs'
  start:
    action: send
    channel:
      $ref: '#/channels/engine'
    bindings: *amqp
  assign:
    $ref: '#/components/operations/assign'
components:
  parameters:
    region:
      enum: [no, se]
  channels:
    job/s:
      address: jobs
      description: Work for a van.
  operations:
    assign:
      action: send
      channel:
        $ref: '#/channels/jobs'
      reply:
        channel:
          $ref: '#/channels/replies'
