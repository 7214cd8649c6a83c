-- Does what `lock/acquire` does, for each part of a combined batch. Each ticket has its own receipt.
--
-- KEYS   for each part: the holders, the line, the ticket's receipt; then the proof
-- ARGV   for each part: the arguments of `lock/acquire`
-- Reply  for each part: the ticket's status
-- @runs-while-migrating
-- @include include/envelope
-- @include include/parts
-- @include lock/include/acquiring
-- @include lock/include/grants
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket
-- @include lock/include/status
-- @include lock/include/ticket_receipt
local KEYS_OF_A_PART = 3
local VALUES_OF_A_STATUS = 3

local now = server_time()
local status = check_parts(now, KEYS[#KEYS])
if status ~= OK then
  return {status, now}
end

local paused, keep_until, work = grants_paused(), ARGV[KEEP_UNTIL], 0
local may_have_line = any_line_exists(KEYS, KEYS_OF_A_PART)

-- Most parts differ from the one before only in their ids. Their locks then store the same texts.
local last_term, last_rest, expiry, new_holder, new_summary, kept_until

local function acquire(lock_key, line_key, receipt_key, first, last)
  local ticket, term = ARGV[first], ARGV[first + 1]
  local id, rest = id_and_rest_of(ticket)
  local summary = read_summary(lock_key)
  if not paused and is_unused(summary, now) and not (may_have_line and line_exists(line_key))
    and open_ticket_receipt(receipt_key, keep_until) then
    if term ~= last_term or rest ~= last_rest then
      local _, weight, _, label = split_ticket(ticket)
      last_term, last_rest, expiry = term, rest, now + term
      new_holder, new_summary, kept_until = format_only_holder(weight, '0', label, now, expiry)
    end
    write_only_holder(lock_key, id, new_holder, new_summary, kept_until)
    return GRANTED, now, expiry
  end

  may_have_line = true
  local _, _, capacity = split_ticket(ticket)
  local waits, given_up = ARGV[first + 2] == '1', {unpack(ARGV, first + 3, last)}
  local soonest = not paused and #given_up == 0 and full_until(summary, capacity, now)
  if soonest and is_first_request(lock_key, id, receipt_key, keep_until) then
    return ask_full_lock(lock_key, line_key, summary, soonest, ticket, waits, now)
  end

  local lock = parse_lock(lock_key, summary, now)
  local outcome, token, time = ask_for_lock(lock, line_key, receipt_key, keep_until, ticket, term, waits, given_up)
  work = work + lock.work
  return outcome, token, time
end

local reply, left, at = {OK, now}, time_left(now), FIRST_SHARED_ARGUMENT
for key = 1, #KEYS - 1, KEYS_OF_A_PART do
  local first, last = part_arguments(ARGV, at)
  if part_is_late(ARGV[at], left) or work > MOST_WORK_BEFORE_A_PART then
    add_part_not_run(reply)
  else
    local ok, outcome, token, time = pcall(acquire, KEYS[key], KEYS[key + 1], KEYS[key + 2], first, last)
    if ok then
      local size = #reply
      reply[size + 1] = VALUES_OF_A_STATUS
      reply[size + 2] = outcome
      reply[size + 3] = token
      reply[size + 4] = time
    else
      add_failed_part(reply, outcome)
    end
  end
  at = last + 1
end
return reply
