-- Grants a lock if it has room for the ticket and nobody is in line. Otherwise the ticket joins the line, or is
-- refused.
--
-- KEYS   the holders, the line, the ticket's receipt
-- ARGV   the ticket, its term, 1 to wait or 0; then tickets that its client has given up, whose releases may be late
-- Reply  the ticket's status
-- @include include/envelope
-- @include lock/include/acquiring
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/ticket
-- @include lock/include/status
-- @include lock/include/ticket_receipt
local FIRST_GIVEN_UP = 7

local now = server_time()
local status = check_call(now)
if status ~= OK then
  return {status, now}
end

local lock_key, line_key, receipt_key = KEYS[1], KEYS[2], KEYS[3]
local ticket, term, waits = ARGV[4], ARGV[5], ARGV[6] == '1'
local id, weight, capacity, label = split_ticket(ticket)
local summary, paused = read_summary(lock_key), grants_paused()

-- The usual case: nobody holds the lock or waits for it.
if not paused and is_unused(summary, now) and not line_exists(line_key)
  and open_ticket_receipt(receipt_key, ARGV[KEEP_UNTIL]) then
  local expiry = now + term
  write_only_holder(lock_key, id, format_only_holder(weight, '0', label, now, expiry))
  return {OK, now, GRANTED, now, expiry}
end

local soonest = not paused and not ARGV[FIRST_GIVEN_UP] and full_until(summary, capacity, now)
if soonest and is_first_request(lock_key, id, receipt_key, ARGV[KEEP_UNTIL]) then
  return {OK, now, ask_full_lock(lock_key, line_key, summary, soonest, ticket, waits, now)}
end

local lock, given_up = parse_lock(lock_key, summary, now), {unpack(ARGV, FIRST_GIVEN_UP)}
return {OK, now, ask_for_lock(lock, line_key, receipt_key, ARGV[KEEP_UNTIL], ticket, term, waits, given_up)}
