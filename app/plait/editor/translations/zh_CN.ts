<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN">
<context>
    <name></name>
    <message>
        <source>connect to Temporal at {address}, with TEMPORAL_API_KEY and your certificate if you have set them, to fetch its runs and send it your decisions</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Fetch its runs</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Temporal&apos;s address: HOST:PORT, or HOST:PORT/NAMESPACE/QUEUE</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>{address} has no runs. Its last part must be the workers&apos; queue.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The language changes when Plait is next started.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A JSON Schema that the result must fit.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A list. The body runs once for each of its items.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A model that merges the outputs, which are sent after its prompt.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A name under `knowledge` in plait.yaml.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A name under `models` in plait.yaml, or with `provider` the vendor&apos;s own name.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A note for whoever reads the workflow.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>A vendor, or a name under `providers`, to call directly.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Agent</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>An earlier conversation, as a list of {role, content}. The prompt follows it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>An expression that gives true or false, such as ${parse.count} &gt; 0.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>An expression, checked inside the body after each pass, that ends the loop.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Another interpreter than Plait&apos;s, such as .venv/bin/python, for its packages.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Any value, with references in it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Anything but GET and HEAD is a write.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Approval</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Approvals</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Asks a language model.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>By label: `description`, `examples`, `counter_examples`, `params` and `then`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Calls a tool of an MCP server, or a registered Python function.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Code</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Condition</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Conversation and images</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Deciding</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Each input&apos;s JSON type or JSON Schema. Without this, any input is accepted.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Extra attempts after a failure.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Gives a value built from other values.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>HTTP</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Hands on the skill&apos;s brief. The trace keeps the whole result.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How freely the model chooses. Not sent unless it is set.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How often the model may be asked. If it still wants tools then, the node fails.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>How the outputs become one value: `list`, `vote`, `average` or `{llm: …}`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>In place of `code`: a Python file, from the project&apos;s root.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Input and output tokens together.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Intents already known of the request, for local matching.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Intents that favour it in local matching.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Interpreter</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>It has no value. Put a node that does its work in its place, under the same id.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its inputs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its settings in the file that it came from, without secrets.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value has `text`, the passages numbered for citing, and `chunks`, each with its `source` and `score`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is `value`, with references filled in at any depth.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is `{approved, data, comment}`, with `data` as the approver left it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is `{route, skill, confidence, params, result}`. `route` is a label, `skill` or `default`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is `{status, headers, body}`, with a JSON body parsed. An error status fails the node.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is that workflow&apos;s outputs.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is the answer&apos;s text; with `output_schema`, the parsed and validated JSON.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is the last answer&apos;s text; with `output_schema`, the parsed and validated JSON.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is the outputs in input order, aggregated. Without `over` the body runs once, and the
outputs are its leaves in file order, or else what `output` gives.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is the skill&apos;s result, or with `brief`, a short text about it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is the structured result, or else the text, which `output_schema` parses.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is the text.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is true or false.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its value is what the function `main` returns. Unless `timeout` says otherwise, it has 60 seconds.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Its weight in local matching.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Jinja. It reads `args` by name, as in {{ name }}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>LLM</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Lets a model call tools until it can answer. Each call that is not read-only waits for approval.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Loop</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Material to work on, sent after the prompt.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Model options</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>More about this route</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>More guidance for the model.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Names the skill and its params. It neither runs it nor asks for missing params.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes that must all succeed first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run after a skill.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if a person rejects it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if a person rejects the skill.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if approved.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if it is false.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if it is taken.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if it is true.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if nothing fits.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if rejected, or not decided in time.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to run if this one fails, or `continue` to go on without it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Nodes to wait for, of which one must succeed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Not converted</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Notes</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Order and joins</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parallel</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Parameters to add. A list repeats its name, and null leaves it out.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pictures for the model: URLs, or paths from the project root.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Pins a version. Otherwise it gets the current one, or one that has a share.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Python that defines `main`, with a parameter for each of `args`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Request options</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Requests that belong here.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Requests that seem to, and do not.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Retrieve</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Router</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs Python in a process of its own. It is no sandbox: the code can do whatever you can.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs a skill of the library, which sees nothing but its own inputs. A destructive one asks first.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs another workflow file.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs its body for each item in turn, or until a test holds.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Runs its body for many items at once, or its branches side by side.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Searches a knowledge base for the passages that best answer a query.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Seconds allowed for a run. Waiting for a person is not counted.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Seconds allowed for each attempt. On an approval, the time to decide.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sends a request down one of its labelled routes, or to a skill. It asks back when it is not sure.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Sends an HTTP request. Only here may `${secrets.NAME}` stand.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Set</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Skill</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Skills that it may choose and run: names, `DOMAIN.*` or `*`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Skills that it may use. It sees those that are named, and searches `DOMAIN.*` and `*`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Stands for a node that `plait import` could not convert, and fails when it is reached.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Statuses such as 404 or 4xx that give a value rather than fail.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Such as `Authorization: Bearer ${secrets.TOKEN}`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Summarises an oversize input or conversation first: {over_tokens, model}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Takes one of two routes.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Template</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Text, or a value to send as JSON, or as a form if the Content-Type says so.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The `source`, `type`, `page`, `heading` or metadata that a chunk must have.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The address. A value may stand in its path or query, or be the whole of it.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The body.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The confidence from which it acts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The confidence from which it asks back. If not below `act_from`, it never asks.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The conversation before the request, as a list of {role, content}.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The estimated size past which the input, or the earlier conversation, is summarised.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The file, relative to this one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The keyword arguments for `main`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The kind of node.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The logical name of the model that summarises.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The longest answer allowed.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The most chunks to give.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The most items at once.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The most options that the model sees. Local matching picks them.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The most passes allowed. Needing more fails the loop.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The most that this model is given at once. Longer text goes in parts.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The name of a skill under skills/.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The node&apos;s name, unique in its file.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The only hosts that a value or a redirect may lead to.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The question for the approver.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The request.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The system message.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The template&apos;s variables.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The tool&apos;s arguments.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The workflow&apos;s name.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>The workflow&apos;s steps, in any order.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tool</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tools with which a skill of instructions may write unasked.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Tools, or `skill.NAME`, that may write unasked. It never covers a destructive one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>US dollars for model calls.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>US dollars, or `{cost_usd, tokens}`. Once it is spent, no model is called.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Unless stated, `readonly` for GET and HEAD, and otherwise `write`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Unless stated, `readonly` if the tool says so, and otherwise `write`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Waits for a person to approve or reject.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What ${previous} is before any output.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What a run gives back. Without this, the leaves that succeeded.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What each variable that `original` names has become.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What it asks back, above the likeliest options.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What it asks when the request lacks required params.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What it may call: `server.name`, `server.*`, built-ins and Python functions.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What one pass gives. Unless stated, the value of the body&apos;s one leaf.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What the body calls the current item.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What the workflow is for.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What they are shown and decide on.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What to ask the model.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What to look for. It is only ever text: no word or sign in it is an operator.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>What to take from the request: each name&apos;s type or JSON Schema.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When it fails</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>When several routes lead here: whether all must be taken, or any one.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Whether a value or a redirect may lead to a private address.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Whether it leads to a write. On a near tie, reading wins.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Whether they may change the data.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Which requests belong here.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Why it was not converted.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>With `over`, its value is the list of outputs; with only `until`, the last output.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Workflow</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>Writes text from a Jinja template, in a sandbox.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`json`, or a JSON Schema that the answer must fit.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`json`, or a JSON Schema that the result must fit.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`local` never calls a model, and `local_first` only when it is not sure.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`readonly`, `write` or `destructive` by tool, for one that does not say.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`server.name`, or a Python function&apos;s name.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`user:${secrets.PASSWORD}`.</source>
        <translation type="unfinished"></translation>
    </message>
    <message>
        <source>`write` unless stated. Only `readonly` code is run again unasked after a crash.</source>
        <translation type="unfinished"></translation>
    </message>
</context>
</TS>
