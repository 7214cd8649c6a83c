-- Does what `lock/release` does, for each part of a combined batch, however late it is.
--
-- KEYS   for each part: the holders, the line, the ticket's receipt; then the proof
-- ARGV   for each part: the arguments of `lock/release`
-- Reply  for each part: 1 if the ticket held the lock up to its first release, or 0
-- @runs-while-migrating
-- @include include/envelope
-- @include include/parts
-- @include lock/include/grants
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/releasing
-- @include lock/include/ticket
-- @include lock/include/ticket_receipt
local KEYS_OF_A_PART = 3

local now = server_time()
if not has_proof(KEYS[#KEYS]) then
  return {NOT_PROVEN, now}
end

local keep_until, left, work = ARGV[KEEP_UNTIL], time_left(now), 0
local may_have_line = any_line_exists(KEYS, KEYS_OF_A_PART)
-- The call is checked only if a part has a line to serve.
local status

local function release(lock_key, line_key, receipt_key, sooner, first)
  local ticket, minimum_hold, term_for_next = ARGV[first], ARGV[first + 1], ARGV[first + 2]
  local id, weight = id_and_weight_of(ticket)
  if minimum_hold == '0' and term_for_next == '0' and not (may_have_line and line_exists(line_key))
    and free_lock(lock_key, id, weight, now) then
    close_ticket_receipt(receipt_key, RELEASED, keep_until)
    return 1
  end

  local summary, stored_holder = read_summary_and_holder(lock_key, id)
  local lock, line = parse_lock(lock_key, summary, now), read_line(line_key, client_of(id))
  local held = end_ticket(lock, line, receipt_key, keep_until, ticket, id, stored_holder, minimum_hold)
  if line.first and not part_is_late(sooner, left) then
    status = status or check_call(now)
    if release_may_grant(status) then
      serve_line(lock, line, term_for_next + 0)
    end
  end
  save_lock(lock)
  work = work + lock.work
  return held and 1 or 0
end

local reply, at = {OK, now}, FIRST_SHARED_ARGUMENT
for key = 1, #KEYS - 1, KEYS_OF_A_PART do
  local first, last = part_arguments(ARGV, at)
  if work > MOST_WORK_BEFORE_A_PART then
    add_part_not_run(reply)
  else
    add_part_of_one_value(reply, pcall(release, KEYS[key], KEYS[key + 1], KEYS[key + 2], ARGV[at], first))
  end
  at = last + 1
end
return reply
