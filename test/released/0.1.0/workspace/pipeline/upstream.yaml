repository: example/invented-inferencex
dashboardUrl: https://dashboard.example/api/v1
massDropShare: 0.5
discover:
  labels: !replace [full-sweep-enabled]
  include: [4668, "#4673"]
  exclude: [https://github.com/example/invented-inferencex/pull/4590]
pinnedLanes: !replace {}
