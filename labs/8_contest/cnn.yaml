base: machine.yaml
workload: resnet18
