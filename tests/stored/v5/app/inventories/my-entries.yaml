lists: {}
constructions:
- name: likeness
  roles:
    quality: quality
  patterns:
  - as quality:ADJ|ADV as
  examples:
  - It was as cold as ice.
