export const meta = {
  name: 'review-round',
  description: 'Review a branch with both twins, fix what blocks it and review the fix, with one build at a time',
}

// Input: a branch name, or { branch, base, plan, rounds }.
const input = typeof args === 'string' ? { branch: args.trim() } : (args ?? {})
const { branch, base = 'main' } = input
// HEAD would name a different commit in each reviewer's worktree.
if (!branch || branch === 'HEAD') throw new Error('name the branch to review: /review-round BRANCH')
const MOST_ROUNDS = 5
const rounds = input.rounds ?? 3
if (!Number.isInteger(rounds) || rounds < 1 || rounds > MOST_ROUNDS) {
  throw new Error(`rounds must be a whole number from 1 to ${MOST_ROUNDS}, not ${JSON.stringify(rounds)}`)
}

const BUILD = 'You hold the building slot: build and run the tests, and leave nothing running when you return.'
const NO_BUILD = 'Do not build or run tests: another agent may be doing so. Read the commits with git.'

// Claude Code removes a worktree and its branch only if the agent leaves them as it found them.
const IN_WORKTREE = [
  `Run \`git switch --detach ${branch}\` in your worktree.`,
  'Before you report, even if the review failed, undo your edits, delete the files that you added and git does not ignore,',
  'and run `git switch -` to go back to the branch that you started on.',
].join(' ')
const NO_ANSWER = 'the agent gave no answer, as after an API error or when it is stopped'

const REPORT = {
  type: 'object',
  required: ['verdict', 'head_sha', 'findings'],
  properties: {
    verdict: { enum: ['PASS', 'FAIL', 'UNAVAILABLE'], description: 'UNAVAILABLE if the review could not be done' },
    cause: { type: 'string', description: 'With UNAVAILABLE: what went wrong, with the error message' },
    head_sha: { type: 'string', description: 'The full hash of the commit that was reviewed' },
    findings: {
      type: 'array',
      items: {
        type: 'object',
        required: ['severity', 'where', 'problem'],
        properties: {
          severity: { enum: ['Critical', 'Major', 'Minor'] },
          where: { type: 'string', description: 'file:line' },
          problem: { type: 'string' },
        },
      },
    },
  },
}

const BUILDING_LENS = { name: 'correctness', agentType: 'code-reviewer', builds: true, focus: 'correctness and the tests' }
const READING_LENS = { name: 'compute', agentType: 'code-reviewer', builds: false, focus: 'plan coverage, compute shape and throughput' }
const CODEX = { name: 'codex', agentType: 'codex-code-reviewer', builds: false, focus: 'the whole rubric' }
const FALLBACK = { name: 'fallback', agentType: 'code-reviewer', builds: true, focus: 'the whole rubric' }

const history = []
for (let number = 1; number <= rounds; number++) {
  const previous = history.at(-1)
  const range = previous ? `${previous.head_sha}..${branch}` : `${base}...${branch}`
  const result = await reviewRound({ number, previous, range, failures: [] })
  history.push(result)
  if (result.passed || number === rounds) break
  await fix(result)
}
const last = history.at(-1)
return { verdict: last.passed ? 'PASS' : 'FAIL', head_sha: last.head_sha, findings: last.findings, rounds: history }

async function reviewRound(round) {
  const lenses = [BUILDING_LENS, READING_LENS].map(lens => () => review(lens, round))
  const [built, read, codex] = await parallel([...lenses, () => review(CODEX, round)])
  if (!built || !read) throw failed(round, `the ${(built ? READING_LENS : BUILDING_LENS).name} lens gave no report`)

  // The fallback builds, so it waits until the building lens has given up the slot.
  const codexFailed = !codex
  const second = codexFailed ? await review(FALLBACK, round) : codex
  if (!second) throw failed(round, 'neither Codex nor the fallback reviewer could run')

  return judge(round, [built, read, second].filter(Boolean))
}

// Gives null for every way in which a review can fail to happen, and adds the cause to the round's failures.
async function review(reviewer, round) {
  const prompt = [
    `Review the commits ${round.range}, with your attention on ${reviewer.focus}.`,
    input.plan && `The plan is ${input.plan}.`,
    round.previous && `They are meant to fix these findings. Report again any that stands:\n${list(blocking(round.previous))}`,
    reviewer.builds ? `${IN_WORKTREE} ${BUILD}` : NO_BUILD,
    `Give the output of \`git rev-parse ${branch}\` as head_sha.`,
  ]
  const options = { label: `${reviewer.name}:${round.number}`, agentType: reviewer.agentType, schema: REPORT }
  if (reviewer.builds) options.isolation = 'worktree'
  let cause
  try {
    const report = await agent(prompt.filter(Boolean).join('\n\n'), options)
    cause = faultOf(report)
    if (!cause) return { ...report, reviewer: reviewer.name }
  } catch (error) {
    cause = error?.message ?? String(error)
  }
  round.failures.push({ reviewer: reviewer.name, cause })
  return null
}

// Why a report cannot be used, or null if it can.
function faultOf(report) {
  if (!report) return NO_ANSWER
  if (report.verdict === 'UNAVAILABLE') return report.cause || 'it answered UNAVAILABLE and gave no cause'
  if (!['PASS', 'FAIL'].includes(report.verdict) || !Array.isArray(report.findings)) return 'its report has no verdict or no findings'
  if (!/^[0-9a-f]{40,64}$/.test(report.head_sha)) return `its head_sha ${JSON.stringify(report.head_sha)} is not a full commit hash`
  return null
}

function failed(round, what) {
  const causes = round.failures.map(failure => `${failure.reviewer}: ${failure.cause}`).join('; ')
  return new Error(`round ${round.number}: ${what} (${causes})`)
}

function judge(round, reports) {
  const { head_sha } = reports[0]
  if (reports.some(report => report.head_sha !== head_sha)) {
    const heads = reports.map(report => `${report.reviewer} ${report.head_sha}`).join(', ')
    throw new Error(`round ${round.number}: the reviewers read different commits (${heads})`)
  }
  if (head_sha === round.previous?.head_sha) throw new Error(`round ${round.number}: the fix added no commit to ${branch}`)

  const findings = reports.flatMap(report => report.findings.map(finding => ({ ...finding, reviewer: report.reviewer })))
  const passed = reports.every(report => report.verdict === 'PASS') && blocking({ findings }).length === 0
  const reviewers = reports.map(report => report.reviewer)
  return { number: round.number, range: round.range, head_sha, reviewers, failures: round.failures, passed, findings }
}

async function fix(result) {
  const prompt = [
    `Fix these review findings on ${branch}, in new commits on top of ${result.head_sha}. Do not amend or rebase.`,
    list(blocking(result).length > 0 ? blocking(result) : result.findings),
    BUILD,
  ]
  const answer = await agent(prompt.join('\n\n'), { label: `fix:${result.number}` })
  if (answer === null) throw new Error(`round ${result.number}: the fix could not run (${NO_ANSWER})`)
}

function blocking({ findings }) {
  return findings.filter(finding => finding.severity !== 'Minor')
}

function list(findings) {
  return findings.map(finding => `- ${finding.severity}, ${finding.where}: ${finding.problem}`).join('\n')
}
