# A changed lane goes under "To decide" when its peak throughput per GPU, its best interactivity, or its throughput at
# matched interactivity falls by more than this many percent. 100 turns that off.
regressionPercent: 5
