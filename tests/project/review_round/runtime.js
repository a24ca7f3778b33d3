// The globals of a workflow script, with scripted agents on a virtual clock.
// `scenario` is { args, agents: { label: { takes, gives, throws } } }.

const calls = []
const timers = []
let now = 0
let outcome = null

globalThis.args = scenario.args ?? undefined

globalThis.parallel = tasks => Promise.all(tasks.map(task => task()))

globalThis.agent = (prompt, options) => {
  const round = options.label.split(':')[1]
  const { takes = 10, gives = { verdict: 'PASS', head_sha: round.repeat(40), findings: [] }, throws } = scenario.agents[options.label] ?? {}
  const call = { label: options.label, agent_type: options.agentType, isolation: options.isolation, prompt, start: now, end: now + takes }
  calls.push(call)
  return new Promise((resolve, reject) => {
    timers.push({ at: call.end, fire: () => (throws ? reject(new Error(throws)) : resolve(gives)) })
  })
}

function start(script) {
  script().then(
    value => (outcome = { Ok: value }),
    error => (outcome = { Err: error.message }),
  )
}

// Ends the agent that is due first. False when none is running.
function advance() {
  const timer = timers.sort((a, b) => a.at - b.at).shift()
  if (!timer) return false
  now = timer.at
  timer.fire()
  return true
}
