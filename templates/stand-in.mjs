// Stands in for your CLI in ../app.contract.yaml. Delete it when the contract runs the real one.
const emit = (event) => console.log(JSON.stringify({ timestamp: new Date(), ...event }));

emit({ type: 'run_started' });
emit({ type: 'run_completed', ok: true });
