harness:
  warm_up_heron: ""
readOnly: [uptime]
