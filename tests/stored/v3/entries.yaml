lists:
  sound: rattle, roar
  noise: ["@sound", on, no]
constructions:
  - name: noisy-motion
    title: Noisy motion
    meaning: Something moves with a noise.
    parent: motion
    roles: {mover: what moves, verb: the noise, path: where it goes}
    head: verb
    group: verbs
    labels: [Noise*]
    patterns:
      - verb:@sound -obl-> path:*
      - verb:@noise path:away
    links: verb ?-nsubj-> mover:*
    unless:
      - verb:* with
  - name: motion
    group: verbs
    head: verb
    patterns: ["verb:VERB -obl-> *"]
  - as ADJ as
