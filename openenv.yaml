spec_version: 1
name: proctor_review
version: 0.1.0
description: Review Python code, with rewards for named defects and for patches that run
type: space
runtime: docker
port: 8000
validation:
  reward:
    # Of one step. An episode's rewards add up to a score from -1 to 1.
    range: [-2.0, 1.0]
    floor_margin: 0.1
  resources:
    cpu: 1.0
    memory_mb: 1024
    disk_mb: 512
    episode_timeout_s: 120.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [code-review]
