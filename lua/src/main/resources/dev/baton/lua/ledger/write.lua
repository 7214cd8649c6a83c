-- Opens and closes accounts, and moves and holds amounts.
--
-- KEYS   those of `ledger/include/ledger`; the version; for each entry with an id, the key that remembers its movement,
--        which is the first key, ":move:" and the id; the receipt
-- ARGV   how long a movement is remembered, in milliseconds; what the client has seen of the version; then entries:
--          'open', account, floor                    'close', account
--          'move', a leg                             'legs', their number, each leg
--          'hold', a leg, term                       'capture', amount or '' for all                    'release'
--        A leg is: payer or '', receiver or '', amount
-- Reply  the version, as `version/include/batch` says; then for each entry its outcome, as `ledger/include/outcomes`
--        says. For 'legs' the index of the refused leg follows, and for a hold its state, or else -1
-- @include include/envelope
-- @include include/receipt
-- @include counter/include/fence
-- @include counter/include/pending_hash
-- @include counter/include/pending_strings
-- @include ledger/include/holding
-- @include ledger/include/holds
-- @include ledger/include/ledger
-- @include ledger/include/legs
-- @include ledger/include/movements
-- @include ledger/include/outcomes
-- @include version/include/batch
-- @include version/include/record
local VERSION_KEY = 7
local FIRST_ENTRY = 6
local NO_DETAIL = -1

-- Indexes in what the script reads first.
local STORED_FENCE = 1
local STORED_VERSION = 2

-- How many holds any call tidies away, at least.
local TIDIED_PER_CALL = 40

-- The fence, the version, the movements' records and the receipt, in one command.
local stored = redis.call('MGET', KEYS[FIRST_KEY], unpack(KEYS, VERSION_KEY))
local now, stored_receipt = server_time(), stored[#stored]
local early = early_reply(parse_receipt(stored_receipt), check_call(now), now)
if early then
  return early
end

local retention, seen = ARGV[4], ARGV[5]
local version = parse_version(KEYS[VERSION_KEY], stored[STORED_VERSION], seen)
local reply, may_run = begin_batch(version, seen, now)
if not may_run then
  return reply
end

local ledger = load_ledger(KEYS, stored[STORED_FENCE] ~= false, now)
local at, ids_taken, has_changed = FIRST_ENTRY, 0, false

-- The usual case, which pays nothing for what stands below it: a ledger that has never had a hold or a journal.
while not ledger.has_fence and (ARGV[at] == 'move' or ARGV[at] == 'open') do
  local outcome
  if ARGV[at] == 'move' then
    ids_taken = ids_taken + 1
    local key = KEYS[VERSION_KEY + ids_taken]
    local earlier = ledger.records[key] or stored[STORED_VERSION + ids_taken]
    outcome = move_one_leg(ledger, key, earlier, ARGV[at + 1], ARGV[at + 2], ARGV[at + 3])
    at = at + 4
  else
    outcome = open_account(ledger, ARGV[at + 1], ARGV[at + 2])
    at = at + 3
  end
  reply[#reply + 1] = outcome
  has_changed = has_changed or outcome == APPLIED
end

if not ARGV[at] then
  end_batch(version, reply, has_changed)
  save_strings(ledger.records, retention)
  save_hash(ledger.accounts)
  return reply
end

-- This fails if the string at the first key is another program's.
ledger.has_fence = is_fence(stored[STORED_FENCE])
load_holds_and_journal(ledger)

-- A batch clears away more holds than it can add, so that tidying keeps pace with any traffic.
local more_are_overdue = tidy_holds(ledger, TIDIED_PER_CALL + #KEYS - VERSION_KEY)
local id_start = #KEYS[FIRST_KEY] + #':move:' + 1

-- Returns the next entry's id, its key, and the record of the movement or hold that has the id, or false.
local function take_id()
  ids_taken = ids_taken + 1
  local key = KEYS[VERSION_KEY + ids_taken]
  local id, record = string.sub(key, id_start), ledger.records[key] or stored[STORED_VERSION + ids_taken]
  local hold = not record and find_hold(ledger, id)
  return id, key, record or hold and format_hold(hold)
end

local function take_arguments(count)
  at = at + count
  return unpack(ARGV, at - count, at - 1)
end

local function move(leg_count)
  local id, key, earlier = take_id()
  local legs = {take_arguments(leg_count * VALUES_PER_LEG)}
  local outcome, refused_leg = move_legs(ledger, key, earlier, legs)
  if outcome == APPLIED and ledger.journal then
    record_change(ledger, 'move', id, ledger.records[key], accounts_of_legs(legs))
  end
  return outcome, refused_leg
end

local function change_account(action)
  local name = take_arguments(1)
  local outcome = action == 'open' and open_account(ledger, name, take_arguments(1)) or close_account(ledger, name)
  if outcome == APPLIED then
    record_change(ledger, action, '', '', {name})
  end
  return outcome
end

local function change_hold(action)
  local id, key, earlier = take_id()
  if action == 'hold' then
    local from, to, amount_text, term = take_arguments(VALUES_PER_LEG + 1)
    return place_hold(ledger, id, earlier, from, to, amount_text, term, retention)
  elseif action == 'capture' then
    return capture_hold(ledger, id, key, earlier, take_arguments(1))
  end
  return release_hold(ledger, id, key, earlier)
end

while ARGV[at] do
  local action = take_arguments(1)
  local has_detail, outcome, detail = false
  if action == 'move' then
    outcome = move(1)
  elseif action == 'open' or action == 'close' then
    outcome = change_account(action)
  elseif action == 'legs' then
    has_detail, outcome, detail = true, move(take_arguments(1))
  elseif action == 'hold' or action == 'capture' or action == 'release' then
    has_detail, outcome, detail = true, change_hold(action)
  else
    error('Unknown action: ' .. action)
  end
  reply[#reply + 1] = more_are_overdue and may_be_due_to_holds(outcome) and ASK_AGAIN or outcome
  if has_detail then
    reply[#reply + 1] = detail or NO_DETAIL
  end
  has_changed = has_changed or outcome == APPLIED
end

if not ledger.has_fence and #ledger.hold_changes > 0 then
  -- This changes nothing, but fails if memory is full. After RENAME, Redis would no longer check that.
  save_version(version)
  raise_fence(KEYS[FIRST_KEY], KEYS[FENCED_ACCOUNTS_KEY])
  ledger.accounts.key = KEYS[FENCED_ACCOUNTS_KEY]
end
end_batch(version, reply, has_changed)
save_strings(ledger.records, retention)
save_holds_and_journal(ledger)
save_hash(ledger.accounts)
return reply
