format: 1
title: Army battles, by the old rule
description: Any fraction of a kill is a whole body, so three militia can kill a knight.
base: army.yaml

pipelines:
  bodies:
    stages:
      - name: the remainder
        set: ceil(kills)
