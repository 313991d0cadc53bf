# The example's upstream is invented, and its links lead nowhere.
repository: example/invented-inferencex
dashboardUrl: https://dashboard.example/api/v1
pinnedLanes: !replace {}
