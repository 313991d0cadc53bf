# Invented for the example: nothing here was ever run.
- config-keys:
    - "*"
  description:
    - "First sweep of every lane"
  pr-link: https://github.com/example/invented-inferencex/pull/4501
