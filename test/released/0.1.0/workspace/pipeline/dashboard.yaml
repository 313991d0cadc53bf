aliases:
  models: { heronpro: heron }
