# Settings for every workflow in this folder.

models:
  # The examples start on scripted replies, so that they run without a key. To connect a real model,
  # make this line   default: {provider: deepseek, model: deepseek-chat}
  # and put DEEPSEEK_API_KEY=… in a file named .env, beside this one.
  default: {provider: examples, model: scripted}

providers:
  examples:
    api: scripted
    replies: replies.yaml
    delay: 0.8 # seconds, so that you can watch each reply stream

mcp:
  servers:
    # A stand-in for your own services. `python` is the one that Plait runs on.
    demo: {type: stdio, command: python, args: [demo_server.py]}

knowledge:
  handbook:
    sources: [support/handbook]
    description: The shop's rules on returns, refunds and shipping, and how to care for teaware.
    # Keywords alone need no model. To search by meaning and across languages too, remove this line and
    # run `plait knowledge index handbook`, which downloads a multilingual model of 230 MB.
    embedding: none
  changes:
    sources: [skills/change-notice/records]
    description: Records of planned changes to our services.
    embedding: none
