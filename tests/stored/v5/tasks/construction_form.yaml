task: construction_form
tag: constructions
custom_dataset: !function construction_items.load
dataset_kwargs:
  test: construction_form
test_split: test
output_type: multiple_choice
doc_to_text: ""
doc_to_choice: "{{[prefix ~ ' ' ~ good, prefix ~ ' ' ~ bad]}}"
doc_to_target: 0
target_delimiter: ""
num_fewshot: 0
metric_list:
  - metric: acc
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
