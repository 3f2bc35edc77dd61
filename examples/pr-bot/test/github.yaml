GET /repos/acme/shop/pulls/{number}/files:
  - { filename: src/cart.ts, additions: 12, deletions: 3 }
GET /repos/acme/shop/issues/{number}/comments[]:
  - []
  - [{ id: 501, body: "<!-- pr-bot -->\n- src/cart.ts +1 -0" }]
POST /repos/acme/shop/issues/{number}/comments: { status: 201, body: { id: 501 } }
PATCH /repos/acme/shop/issues/comments/{id}: { id: 501 }
POST /repos/acme/shop/issues/{number}/labels: [{ name: triage }]
