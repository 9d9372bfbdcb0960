base: machine.yaml
workload: bert_base
