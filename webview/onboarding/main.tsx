import { mount } from '../ui/mount';
import './onboarding.css';
import { Onboarding } from './Onboarding';

mount(<Onboarding />);
