-- Ends a ticket, whether it holds the lock, waits for it or has yet to arrive, and serves the line.
--
-- KEYS   the holders, the line, the ticket's receipt
-- ARGV   the ticket, its minimum hold, the term for which to hand on a busy lock or 0
-- Reply  1 if the ticket held the lock up to its first release, or 0
-- @include include/envelope
-- @include lock/include/grants
-- @include lock/include/holders
-- @include lock/include/line
-- @include lock/include/releasing
-- @include lock/include/ticket
-- @include lock/include/ticket_receipt
local now = server_time()
local lock_key, line_key, receipt_key = KEYS[1], KEYS[2], KEYS[3]
local ticket, minimum_hold, term_for_next = ARGV[4], ARGV[5], ARGV[6]
local id, weight = id_and_weight_of(ticket)

-- The usual case: it is the only holder, and nobody waits.
if minimum_hold == '0' and term_for_next == '0' and not line_exists(line_key)
  and free_lock(lock_key, id, weight, now) then
  close_ticket_receipt(receipt_key, RELEASED, ARGV[KEEP_UNTIL])
  return {OK, now, 1}
end

-- The usual case for a busy lock.
local status = term_for_next ~= '0' and check_call(now)
if minimum_hold == '0' and status == OK and not grants_paused()
  and pass_lock_on(lock_key, line_key, id, weight, term_for_next + 0, now) then
  close_ticket_receipt(receipt_key, RELEASED, ARGV[KEEP_UNTIL])
  return {OK, now, 1}
end

local summary, stored_holder = read_summary_and_holder(lock_key, id)
local lock, line = parse_lock(lock_key, summary, now), read_line(line_key, client_of(id))
local held = end_ticket(lock, line, receipt_key, ARGV[KEEP_UNTIL], ticket, id, stored_holder, minimum_hold)
if line.first and release_may_grant(status or check_call(now)) then
  serve_line(lock, line, term_for_next + 0)
end
save_lock(lock)
return {OK, now, held and 1 or 0}
