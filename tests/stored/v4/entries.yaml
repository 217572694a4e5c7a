lists: {}
constructions:
- name: spill-the-beans
  title: spill the beans
  meaning: To tell a secret.
  kind: idiom
  literal: '0.05'
  head: main
  group: idioms
  patterns:
  - main:({spill}|spill){1} the ADJ? beans
  - main:spill <"-"> the <"-"> beans
  - the noun:({beans}|beans){1} ...{0,4} main:[lemma="spill" & upos="VERB|AUX"] ; main -nsubj:pass-> noun
  - the noun:({beans}|beans){1} ...{0,4} main:[lemma="spill" & upos="VERB|AUX"] ; noun -acl-> main
